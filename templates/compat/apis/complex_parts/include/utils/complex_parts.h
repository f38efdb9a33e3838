#pragma once

#include <ATen/core/Tensor.h>
#include <utils/op_broadcast_sizes.h>
#include <utils/op_empty.h>
#include <utils/op_retyped.h>
#include <utils/op_view.h>

namespace compat {

// A view of a complex tensor, whose last dim has each element's two parts.
inline at::Tensor _PD_Parts(const at::Tensor& tensor) {
  TORCH_CHECK(tensor.defined() && c10::isComplexType(tensor.scalar_type()), "expected a complex tensor");
  auto sizes = tensor.sizes().vec(), strides = tensor.strides().vec();
  for (int64_t& stride : strides) stride *= 2;
  sizes.push_back(2);
  strides.push_back(1);
  return _PD_View(_PD_Retyped(tensor, c10::toRealValueType(tensor.scalar_type())), sizes, strides);
}

inline void _PD_CheckParts(const at::Tensor& a, const at::Tensor& b) {
  TORCH_CHECK(a.defined() && b.defined() && a.scalar_type() == b.scalar_type() && (a.scalar_type() == at::kFloat || a.scalar_type() == at::kDouble),
              "Expected both inputs to be Float, or both to be Double");
}

inline at::Tensor _PD_Joined(const at::Tensor& real, const at::Tensor& imag) {
  _PD_CheckParts(real, imag);
  const auto sizes = _PD_BroadcastSizes(real.sizes(), imag.sizes());
  if (c10::multiply_integers(sizes) == 0) return _PD_Empty(sizes, real.options().dtype(c10::toComplexType(real.scalar_type())));
  return paddle::experimental::complex(real._PD_GetInner(), imag._PD_GetInner());
}

}  // namespace compat
