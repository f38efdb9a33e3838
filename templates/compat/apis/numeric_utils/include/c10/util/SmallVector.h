#pragma once

#include <c10/util/ArrayRef.h>

#include <initializer_list>
#include <utility>
#include <vector>

namespace c10 {

template <typename T>
class SmallVectorImpl : public std::vector<T> {
 public:
  using std::vector<T>::vector;

  template <typename Iterator>
  void append(Iterator first, Iterator last) { this->insert(this->end(), first, last); }
  void append(std::initializer_list<T> items) { this->insert(this->end(), items); }

  T pop_back_val() {
    T last = std::move(this->back());
    this->pop_back();
    return last;
  }
};

template <typename T, unsigned N = 4>
class SmallVector : public SmallVectorImpl<T> {
 public:
  using SmallVectorImpl<T>::SmallVectorImpl;
  SmallVector() = default;

  template <typename Container, typename = decltype(std::declval<const Container&>().begin())>
  explicit SmallVector(const Container& items) : SmallVectorImpl<T>(items.begin(), items.end()) {}
};

}  // namespace c10
