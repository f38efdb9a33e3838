#pragma once

#include <ATen/OpMathType.h>
#include <c10/macros/Macros.h>

#include <cmath>
#include <type_traits>

namespace at {

template <typename T>
inline C10_HOST_DEVICE bool _isnan(T value) {
  // Only a NaN differs from itself.
  const auto wide = static_cast<opmath_type<T>>(value), same = wide;
  return wide != same;
}

template <typename T>
inline C10_HOST_DEVICE bool _isinf(T value) {
  if constexpr (std::is_integral_v<T>) {
    return false;
  } else {
    const auto wide = static_cast<opmath_type<T>>(value);
    return wide == INFINITY || wide == -INFINITY;
  }
}

}  // namespace at
