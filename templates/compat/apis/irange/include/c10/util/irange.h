#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <type_traits>

namespace c10 {

// The integers from `begin` up to, but not including, `end`.
template <typename I>
class integer_range {
 public:
  class iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = I;
    using difference_type = std::ptrdiff_t;
    using pointer = const I*;
    using reference = I;

    constexpr explicit iterator(I value) : value_(value) {}
    constexpr I operator*() const { return value_; }
    constexpr iterator& operator++() {
      ++value_;
      return *this;
    }
    constexpr iterator operator++(int) { return iterator(value_++); }
    constexpr bool operator==(const iterator& other) const {
      return value_ == other.value_;
    }
    constexpr bool operator!=(const iterator& other) const {
      return value_ != other.value_;
    }

   private:
    I value_;
  };

  constexpr integer_range(I begin, I end)
      : begin_(begin), end_(std::max(begin, end)) {}
  constexpr iterator begin() const { return iterator(begin_); }
  constexpr iterator end() const { return iterator(end_); }

 private:
  I begin_, end_;
};

// The range has the type of `end`, and is empty unless `begin < end`.
template <typename Begin,
          typename End,
          std::enable_if_t<std::is_integral_v<Begin> && std::is_integral_v<End>, bool> = true>
constexpr integer_range<End> irange(Begin begin, End end) {
  return {static_cast<End>(begin), end};
}

template <typename End, std::enable_if_t<std::is_integral_v<End>, bool> = true>
constexpr integer_range<End> irange(End end) {
  return {End(), end};
}

}  // namespace c10
