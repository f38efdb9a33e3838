#if BASE_HAS("ATen/indexing.h")
#pragma once

#include <ATen/core/TensorBody.h>
#include <ATen/indexing.h>

#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace at::indexing {

// One item of what Python has between the brackets of `tensor[...]`.
struct TensorIndex final {
  TensorIndex(std::nullopt_t) : type_(TensorIndexType::None) {}  // NOLINT
  TensorIndex(EllipsisIndexType) : type_(TensorIndexType::Ellipsis) {}  // NOLINT
  TensorIndex(const char* text) : TensorIndex(Ellipsis) {  // NOLINT
    TORCH_CHECK(text == std::string_view("..."), "Expected \"...\" as an index, but got \"", text, "\"");
  }
  template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  TensorIndex(T number)  // NOLINT
      : type_(std::is_same_v<T, bool> ? TensorIndexType::Boolean : TensorIndexType::SymInt), number_(static_cast<int64_t>(number)) {}
  TensorIndex(Slice slice) : type_(TensorIndexType::Slice), slice_(slice) {}  // NOLINT
  TensorIndex(Tensor tensor)  // NOLINT
      : type_(TensorIndexType::Tensor), tensor_(std::move(tensor)) {}

  bool is_none() const { return type_ == TensorIndexType::None; }
  bool is_ellipsis() const { return type_ == TensorIndexType::Ellipsis; }
  bool is_integer() const { return type_ == TensorIndexType::SymInt; }
  bool is_boolean() const { return type_ == TensorIndexType::Boolean; }
  bool is_slice() const { return type_ == TensorIndexType::Slice; }
  bool is_tensor() const { return type_ == TensorIndexType::Tensor; }

  c10::SymInt integer() const { return number_; }
  bool boolean() const { return number_ != 0; }
  const Slice& slice() const { return slice_; }
  const Tensor& tensor() const { return tensor_; }

 private:
  TensorIndexType type_;
  int64_t number_ = 0;
  Slice slice_;
  Tensor tensor_;
};

}  // namespace at::indexing

// This defines the members of Tensor that take a TensorIndex.
#include <ATen/core/Tensor.h>  // NOLINT
#endif
