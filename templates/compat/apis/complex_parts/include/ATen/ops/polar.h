#pragma once

#include <ATen/core/Tensor.h>
#include <utils/complex_parts.h>

namespace at {

inline at::Tensor polar(const at::Tensor& abs, const at::Tensor& angle) {
  compat::_PD_CheckParts(abs, angle);
  return compat::_PD_Joined(abs.mul(angle.cos()), abs.mul(angle.sin()));
}

}  // namespace at
