#pragma once

#include <ATen/core/Tensor.h>
#include <utils/complex_parts.h>

namespace at {

inline at::Tensor view_as_real(const at::Tensor& self) {
  return compat::_PD_Parts(self);
}

}  // namespace at
