#pragma once

#include <ATen/core/Tensor.h>
#include <c10/core/Storage.h>
#include <utils/op_empty.h>
#include <utils/op_extent.h>
#include <utils/op_storage_offset.h>
#include <utils/op_store_out.h>
#include <utils/op_view.h>

#include <memory>

namespace at {

inline at::Tensor& Tensor::set_(at::Storage source, int64_t storage_offset, at::IntArrayRef size, at::IntArrayRef stride) const {
  TORCH_CHECK(defined() && source, "set_ needs a defined tensor and a storage");
  TORCH_CHECK(storage_offset >= 0, "Tensor: invalid storage offset ", storage_offset);
  TORCH_CHECK(device() == at::Device(source.device()), "set_ needs a storage on the tensor's device");
  const auto steps = stride.empty() ? compat::_PD_FormatStrides(size, at::MemoryFormat::Contiguous) : stride.vec();
  const phi::DenseTensorMeta meta(tensor_.dtype(), common::make_ddim({0}));
#if BASE_HAS("c10/core/Storage.h", "ensureTensorHolder")
  const auto memory = source.ensureTensorHolder();
#else
  const auto memory = source.allocation();
#endif
  const Tensor start(PaddleTensor(std::make_shared<phi::DenseTensor>(memory, meta)));
  if (const int64_t extent = compat::_PD_Extent(size, steps)) {
    TORCH_CHECK(extent <= INT64_MAX / element_size() - storage_offset, "Storage size calculation overflowed with sizes=", size);
    compat::_PD_Grow(start, (storage_offset + extent) * element_size());
  }
  compat::_PD_Dense(*this) = compat::_PD_Dense(compat::_PD_View(start, size, steps, storage_offset));
  return const_cast<at::Tensor&>(*this);
}

inline at::Tensor& Tensor::set_(at::Storage source) const {
  return set_(source, 0, static_cast<int64_t>(source.nbytes() / itemsize()));
}

inline at::Tensor& Tensor::set_(const at::Tensor& source, int64_t storage_offset, at::IntArrayRef size, at::IntArrayRef stride) const {
  TORCH_CHECK(source.defined() && source.is_contiguous(), "passed in tensor to be used as storage must be contiguous");
  return set_(source.storage(), compat::_PD_StorageOffset(source) + storage_offset, size, stride);
}

inline at::Tensor& Tensor::set_(const at::Tensor& source) const {
  const at::Storage memory = source.storage();
  return set_(memory, compat::_PD_StorageOffset(source), source.sizes(), source.strides());
}

// Unlike `set_`, this also takes the dtype and the device.
inline void Tensor::set_data(const Tensor& new_data) const {
  compat::_PD_Dense(*this) = compat::_PD_Dense(new_data);
}

inline at::Tensor& Tensor::set_() const {
  return set_(compat::_PD_Empty({0}, options()));
}

}  // namespace at
