// @replace file
#pragma once

#include <c10/util/ReducedFloat.h>

#include <limits>

#include "paddle/phi/common/bfloat16.h"

namespace c10 {

struct BFloat16 : detail::ReducedFloat<BFloat16, phi::dtype::bfloat16> {
  using ReducedFloat::ReducedFloat;
  BFloat16() = default;
  C10_HOST_DEVICE BFloat16(float value)  // NOLINT
      : ReducedFloat(phi::dtype::bfloat16(value)) {}

#ifdef PADDLE_CUDA_BF16
  C10_HOST_DEVICE BFloat16(const __nv_bfloat16& value)  // NOLINT
      : ReducedFloat(phi::dtype::bfloat16(value)) {}
  C10_HOST_DEVICE explicit operator __nv_bfloat16() const {
    return to_nv_bfloat16();
  }
#endif
};

}  // namespace c10

namespace std {

template <>
struct numeric_limits<c10::BFloat16> : c10::detail::ReducedFloatLimits<c10::BFloat16, phi::dtype::bfloat16> {};

}  // namespace std

namespace at {
using c10::BFloat16;
}  // namespace at

namespace torch {
using c10::BFloat16;
}  // namespace torch
