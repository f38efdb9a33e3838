#pragma once

#include <ATen/core/Tensor.h>
#include <utils/complex_parts.h>

namespace at {

inline at::Tensor complex(const at::Tensor& real, const at::Tensor& imag) {
  return compat::_PD_Joined(real, imag);
}

}  // namespace at
