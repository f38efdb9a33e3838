#pragma once

#include <ATen/core/Tensor.h>
#include <utils/op_empty.h>
#include <utils/op_extent.h>
#include <utils/op_view.h>

#include <functional>
#include <memory>

#include "paddle/phi/api/include/context_pool.h"
#include "paddle/phi/api/include/tensor_utils.h"
#include "paddle/phi/core/dense_tensor.h"

namespace compat {

// A tensor on the caller's memory. It cannot grow, and `deleter` runs when its
// last view has gone.
inline at::Tensor _PD_Blob(void* data, at::IntArrayRef sizes, at::IntArrayRef strides, int64_t offset, const std::function<void(void*)>& deleter, const at::TensorOptions& options) {
  TORCH_CHECK(offset >= 0, "invalid storage offset ", offset);
  const int64_t extent = _PD_Extent(sizes, strides);
  const int64_t length = extent > 0 ? offset + extent : 0;
  const auto dtype = _PD_AtenScalarTypeToPhiDataType(options.dtype());
  phi::Place place = options._PD_GetPlace();
  if (data && options.device().is_cuda() && !options.device().has_index()) {
    // Paddle asks the driver which GPU has the memory.
    place = paddle::from_blob(data, {length}, dtype).place();
  }
  // Some kernels expect an earlier one to have set up the devices.
  paddle::experimental::DeviceContextPool::Instance().Get(phi::CPUPlace());
  const std::shared_ptr<phi::Allocation> memory(
      new phi::Allocation(data, length * phi::SizeOf(dtype), place),
      [data, deleter](phi::Allocation* allocation) {
        delete allocation;
        if (deleter) deleter(data);
      });
  const phi::DenseTensorMeta meta(dtype, common::make_ddim({length}));
  const paddle::Tensor whole(std::make_shared<phi::DenseTensor>(memory, meta));
  return _PD_View(whole, sizes, strides, offset);
}

}  // namespace compat
