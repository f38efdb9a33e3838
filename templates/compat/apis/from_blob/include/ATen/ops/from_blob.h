// @replace file
#pragma once

#include <ATen/core/Tensor.h>
#include <c10/util/OptionalArrayRef.h>
#include <utils/blob.h>

#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace at {

inline Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, int64_t storage_offset, const std::function<void(void*)>& deleter, const TensorOptions& options = {}, const std::optional<Device> target_device = std::nullopt) {
  return compat::_PD_Blob(data, sizes, strides, storage_offset, deleter, target_device ? options.device(target_device) : options);
}

inline Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, const std::function<void(void*)>& deleter, const TensorOptions& options = {}, const std::optional<Device> target_device = std::nullopt) {
  return from_blob(data, sizes, strides, 0, deleter, options, target_device);
}

inline Tensor from_blob(void* data, IntArrayRef sizes, std::function<void(void*)> deleter, const TensorOptions& options = {}, const std::optional<Device> target_device = std::nullopt) {
  const auto strides = compat::_PD_FormatStrides(sizes, MemoryFormat::Contiguous);
  return from_blob(data, sizes, strides, 0, deleter, options, target_device);
}

inline Tensor from_blob(void* data, IntArrayRef sizes, IntArrayRef strides, const TensorOptions& options = {}) {
  return from_blob(data, sizes, strides, 0, nullptr, options);
}

inline Tensor from_blob(void* data, IntArrayRef sizes, const TensorOptions& options = {}) {
  return from_blob(data, sizes, std::function<void(void*)>(), options);
}

// It collects the arguments of `from_blob` one by one.
class TensorMaker {
 public:
  TensorMaker(void* data, IntArrayRef sizes)
      : data_(data), sizes_(sizes.vec()), strides_(compat::_PD_FormatStrides(sizes, MemoryFormat::Contiguous)) {}

  TensorMaker& strides(OptionalIntArrayRef value) {
    if (value.has_value()) strides_ = value->vec();
    return *this;
  }
  TensorMaker& storage_offset(std::optional<int64_t> value) {
    offset_ = value.value_or(0);
    return *this;
  }
  TensorMaker& deleter(std::function<void(void*)> value) {
    deleter_ = std::move(value);
    return *this;
  }
  TensorMaker& context(void* value, void (*deleter)(void*) = nullptr) {
    if (deleter) deleter_ = [=](void*) { deleter(value); };
    return *this;
  }
  TensorMaker& target_device(std::optional<Device> value) {
    device_ = value;
    return *this;
  }
  TensorMaker& options(TensorOptions value) {
    options_ = value;
    return *this;
  }

  Tensor make_tensor() { return from_blob(data_, sizes_, strides_, offset_, deleter_, options_, device_); }

 private:
  void* data_;
  std::vector<int64_t> sizes_, strides_;
  int64_t offset_ = 0;
  std::function<void(void*)> deleter_;
  std::optional<Device> device_;
  TensorOptions options_;
};

inline TensorMaker for_blob(void* data, IntArrayRef sizes) { return {data, sizes}; }

}  // namespace at

#if BASE_HAS("ATen/ops/from_blob.h", "namespace torch")
namespace torch {
using at::from_blob;
}  // namespace torch
#endif
