#pragma once

#include <c10/core/ScalarType.h>

#include <type_traits>

namespace at {

// The type that arithmetic on `scalar_t` is done in.
template <typename scalar_t>
struct OpMathType {
  using type = std::conditional_t<
      std::is_same_v<scalar_t, c10::Half> || std::is_same_v<scalar_t, c10::BFloat16> ||
          std::is_same_v<scalar_t, c10::Float8_e5m2> || std::is_same_v<scalar_t, c10::Float8_e4m3fn>,
      float, scalar_t>;
};

template <typename T>
using opmath_type = typename OpMathType<T>::type;

inline c10::ScalarType toOpMathType(const c10::ScalarType type) {
  return c10::isReducedFloatingType(type) ? c10::ScalarType::Float : type;
}

}  // namespace at
