// @replace file
#pragma once

#include <c10/util/ReducedFloat.h>

#include <limits>

#include "paddle/phi/common/float16.h"

namespace c10 {

struct Half : detail::ReducedFloat<Half, phi::dtype::float16> {
  using ReducedFloat::ReducedFloat;
  Half() = default;
  // Paddle's own conversion turns some tiny numbers into large ones.
  C10_HOST_DEVICE Half(float value)  // NOLINT
      : ReducedFloat(phi::dtype::float16(-1e-8f < value && value < 1e-8f ? value * 0 : value)) {}

#ifdef PADDLE_CUDA_FP16
  C10_HOST_DEVICE Half(const __half& value)  // NOLINT
      : ReducedFloat(__half_raw(value).x, from_bits()) {}
  C10_HOST_DEVICE operator __half() const { return to_half(); }
#endif
};

}  // namespace c10

namespace std {

template <>
struct numeric_limits<c10::Half> : c10::detail::ReducedFloatLimits<c10::Half, phi::dtype::float16> {};

// Paddle's overload would give a float16.
C10_HOST_DEVICE inline float abs(c10::Half value) {
  return fabsf(static_cast<float>(value));
}

}  // namespace std

namespace at {
using c10::Half;
}  // namespace at

namespace torch {
using c10::Half;
}  // namespace torch
