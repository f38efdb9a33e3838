#pragma once

#include <ATen/core/Tensor.h>
#include <utils/complex_parts.h>

namespace at {

inline at::Tensor imag(const at::Tensor& self) {
  return compat::_PD_Parts(self).select(-1, 1);
}

}  // namespace at
