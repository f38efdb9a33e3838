#pragma once

#include <ATen/core/Tensor.h>
#include <utils/op_retyped.h>
#include <utils/op_storage_offset.h>
#include <utils/op_view.h>

namespace at {

inline at::Tensor view_as_complex(const at::Tensor& self) {
  TORCH_CHECK(self.defined() && (self.scalar_type() == kFloat || self.scalar_type() == kDouble), "view_as_complex is only supported for float and double");
  TORCH_CHECK(self.dim() > 0 && self.size(-1) == 2 && self.stride(-1) == 1, "Tensor must have a last dimension of size 2 and stride 1");
  TORCH_CHECK(compat::_PD_StorageOffset(self) % 2 == 0, "Tensor must have a storage_offset divisible by 2");
  auto strides = self.strides().slice(0, self.dim() - 1).vec();
  for (size_t dim = 0; dim < strides.size(); ++dim) {
    TORCH_CHECK(strides[dim] % 2 == 0 || self.size(dim) == 1, "Tensor must have a stride divisible by 2 for all but last dimension");
    strides[dim] /= 2;
  }
  return compat::_PD_View(compat::_PD_Retyped(self, c10::toComplexType(self.scalar_type())), self.sizes().slice(0, strides.size()), strides);
}

}  // namespace at
