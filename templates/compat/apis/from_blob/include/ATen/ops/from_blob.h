// @replace file
#pragma once

#include <ATen/core/Tensor.h>
#include <utils/blob.h>

#include <functional>
#include <optional>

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

}  // namespace at

#if BASE_HAS("ATen/ops/from_blob.h", "namespace torch")
namespace torch {
using at::from_blob;
}  // namespace torch
#endif
