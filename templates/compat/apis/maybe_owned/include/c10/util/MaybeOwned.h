#pragma once

#include <utility>

namespace c10 {

// PyTorch uses it to avoid copying a handle. Here it always holds a copy.
template <typename T>
class MaybeOwned {
 public:
  MaybeOwned() = default;

  static MaybeOwned borrowed(const T& value) { return MaybeOwned(value); }
  static MaybeOwned owned(T&& value) { return MaybeOwned(std::move(value)); }
  template <typename... Args>
  static MaybeOwned owned(std::in_place_t, Args&&... args) {
    return MaybeOwned(T(std::forward<Args>(args)...));
  }

  const T& operator*() const& { return value_; }
  T operator*() && { return std::move(value_); }
  const T* operator->() const { return &value_; }

 private:
  explicit MaybeOwned(T value) : value_(std::move(value)) {}

  T value_;
};

}  // namespace c10
