// CUDA's overloaded math on the `f` forms of Ascend C SIMT.
// Doubles and integers reach the double form, as in CUDA. The device has none, so such a call
// fails the device check and is never narrowed in silence.
#pragma once

namespace simt {

template <typename Integer, typename = void>
struct Widened {
  using type = double;
};

template <typename T>
using real_t = std::conditional_t<std::is_integral_v<T>, typename Widened<T>::type,
                                  std::conditional_t<is_narrow<T>, float, T>>;
template <typename A, typename B>
using reals_t = std::common_type_t<real_t<A>, real_t<B>>;

// c10 gives some of std's functions an overload that rounds back to half.
template <typename A, typename B = A>
using rounded_t = std::conditional_t<is_narrow<A> && std::is_same_v<A, B>, A, reals_t<A, B>>;
template <typename A, typename B = A>
using exact_t = reals_t<A, B>;

#define SIMT_UNARY(name, in_std)                                       \
  template <typename T>                                                \
  SIMT_HOST_DEVICE inline real_t<T> name(T x) {                        \
    if constexpr (std::is_same_v<real_t<T>, float>) {                  \
      return accurate::name##f(float(x));                              \
    } else {                                                           \
      return ::name(real_t<T>(x));                                     \
    }                                                                  \
  }                                                                    \
  namespace stl {                                                      \
  template <typename T>                                                \
  SIMT_HOST_DEVICE inline in_std<T> name(T x) {                        \
    return simt::name(x);                                              \
  }                                                                    \
  }
#define SIMT_BINARY(name, in_std)                                      \
  template <typename A, typename B>                                    \
  SIMT_HOST_DEVICE inline reals_t<A, B> name(A a, B b) {               \
    if constexpr (std::is_same_v<reals_t<A, B>, float>) {              \
      return accurate::name##f(float(a), float(b));                    \
    } else {                                                           \
      return ::name(reals_t<A, B>(a), reals_t<A, B>(b));               \
    }                                                                  \
  }                                                                    \
  namespace stl {                                                      \
  template <typename A, typename B>                                    \
  SIMT_HOST_DEVICE inline in_std<A, B> name(A a, B b) {                \
    return simt::name(a, b);                                           \
  }                                                                    \
  }
SIMT_UNARY(acos, rounded_t)
SIMT_UNARY(acosh, exact_t)
SIMT_UNARY(asin, rounded_t)
SIMT_UNARY(asinh, exact_t)
SIMT_UNARY(atan, rounded_t)
SIMT_UNARY(atanh, rounded_t)
SIMT_UNARY(cbrt, exact_t)
SIMT_UNARY(ceil, rounded_t)
SIMT_UNARY(cos, rounded_t)
SIMT_UNARY(cosh, rounded_t)
SIMT_UNARY(erf, rounded_t)
SIMT_UNARY(erfc, rounded_t)
SIMT_UNARY(exp, rounded_t)
SIMT_UNARY(exp2, exact_t)
SIMT_UNARY(expm1, rounded_t)
SIMT_UNARY(fabs, exact_t)
SIMT_UNARY(floor, rounded_t)
SIMT_UNARY(lgamma, rounded_t)
SIMT_UNARY(log, rounded_t)
SIMT_UNARY(log10, rounded_t)
SIMT_UNARY(log1p, rounded_t)
SIMT_UNARY(log2, rounded_t)
SIMT_UNARY(nearbyint, rounded_t)
SIMT_UNARY(rint, exact_t)
SIMT_UNARY(round, exact_t)
SIMT_UNARY(sin, rounded_t)
SIMT_UNARY(sinh, rounded_t)
SIMT_UNARY(sqrt, rounded_t)
SIMT_UNARY(tan, rounded_t)
SIMT_UNARY(tanh, rounded_t)
SIMT_UNARY(tgamma, exact_t)
SIMT_UNARY(trunc, rounded_t)
SIMT_BINARY(atan2, exact_t)
SIMT_BINARY(copysign, exact_t)
SIMT_BINARY(fmax, exact_t)
SIMT_BINARY(fmin, exact_t)
SIMT_BINARY(fmod, rounded_t)
SIMT_BINARY(hypot, exact_t)
SIMT_BINARY(remainder, exact_t)
#undef SIMT_UNARY
#undef SIMT_BINARY

// The host's library lacks these, and the device has them for float alone.
#define SIMT_DEVICE_ONLY(name)                                                     \
  template <typename T>                                                            \
  __aicore__ inline real_t<T> name(T x) {                                          \
    static_assert(std::is_same_v<real_t<T>, float>, "the device has no double");   \
    return ::name##f(float(x));                                                    \
  }
SIMT_DEVICE_ONLY(erfinv)
SIMT_DEVICE_ONLY(normcdf)
SIMT_DEVICE_ONLY(rsqrt)
#undef SIMT_DEVICE_ONLY

// CUDA keeps a float to the power of an int in float.
template <typename A, typename B>
SIMT_HOST_DEVICE inline auto pow(A a, B b) {
  using Real = std::conditional_t<std::is_same_v<B, int>, real_t<A>, reals_t<A, B>>;
  if constexpr (std::is_same_v<Real, float>) {
    return ::powf(float(a), float(b));
  } else {
    return ::pow(Real(a), Real(b));
  }
}

template <typename T>
SIMT_HOST_DEVICE inline real_t<T> frexp(T x, int* exponent) {
  static_assert(std::is_same_v<real_t<T>, float>, "the device has no double");
  return ::frexpf(float(x), exponent);
}

template <typename T>
SIMT_HOST_DEVICE inline real_t<T> fma(T a, T b, T c) {
  static_assert(std::is_same_v<real_t<T>, float>, "the device has no double");
  return ::fmaf(a, b, c);
}

template <typename T>
SIMT_HOST_DEVICE inline bool isnan(T x) {
  return simt::number(x) != simt::number(x);
}

template <typename T>
SIMT_HOST_DEVICE inline bool isinf(T x) {
  if constexpr (std::is_integral_v<T>) {
    return false;
  } else {
    return simt::fabs(x) == stl::numeric_limits<real_t<T>>::infinity();
  }
}

template <typename T>
SIMT_HOST_DEVICE inline bool isfinite(T x) {
  return !simt::isnan(x) && !simt::isinf(x);
}

template <typename T>
SIMT_HOST_DEVICE inline bool signbit(T x) {
  if constexpr (std::is_integral_v<T>) {
    return simt::number(x) < 0;
  } else {
    return simt::copysign(real_t<T>(1), real_t<T>(x)) < 0;
  }
}

template <typename T>
SIMT_HOST_DEVICE inline auto abs(T x) {
  if constexpr (std::is_integral_v<T>) {
    const auto value = simt::number(x);
    return value < 0 ? -value : +value;
  } else {
    return simt::fabs(x);
  }
}

// CUDA's own `min` and `max` take mixed types, and pass over a NaN.
#define SIMT_EXTREME(name)                                             \
  template <typename A, typename B>                                    \
  SIMT_HOST_DEVICE constexpr auto name(A a, B b) {                     \
    if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {    \
      return stl::name<decltype(number(a) + number(b))>(a, b);         \
    } else {                                                           \
      return simt::f##name(a, b);                                      \
    }                                                                  \
  }
SIMT_EXTREME(min)
SIMT_EXTREME(max)
#undef SIMT_EXTREME

template <typename T>
SIMT_HOST_DEVICE inline auto nextafter(T from, T to) {
  if constexpr (is_narrow<T>) {
    constexpr uint32_t sign = 1u << (8 * sizeof(T) - 1);
    if (simt::isnan(from) || simt::isnan(to)) return from + to;
    if (from == to) return to;
    if (from == 0) return T((to.x & sign) | 1, T::from_bits());
    return T((from < to) == (from > 0) ? from.x + 1 : from.x - 1, T::from_bits());
  } else {
    static_assert(std::is_same_v<T, float>, "the device has no double");
    return ::nextafterf(from, to);
  }
}

namespace stl {

using simt::fma, simt::frexp, simt::isfinite, simt::isinf, simt::isnan, simt::nextafter;
using simt::signbit;

template <typename A, typename B>
SIMT_HOST_DEVICE inline auto pow(A a, B b) {
  using Result = std::conditional_t<is_narrow<A> && is_narrow<B>, A, decltype(simt::pow(a, b))>;
  return Result(simt::pow(a, b));
}

template <typename T>
SIMT_HOST_DEVICE inline auto abs(T x) {
  return std::conditional_t<is_narrow<T>, T, decltype(simt::abs(x))>(simt::abs(x));
}

}  // namespace stl

template <typename T>
SIMT_HOST_DEVICE constexpr T pi() {
  constexpr T value = T(M_PI);
  return value;
}

// A bool in memory may hold any byte.
template <typename T>
SIMT_HOST_DEVICE inline T load(const void* address) {
  if constexpr (std::is_same_v<T, bool>) {
    return *static_cast<const uint8_t*>(address) != 0;
  } else {
    return *static_cast<const T*>(address);
  }
}

template <typename T>
SIMT_HOST_DEVICE inline T load(const T* address) {
  return simt::load<T>(static_cast<const void*>(address));
}

// c10::convert: a negative float becomes uint8 by way of int64.
template <typename To, typename From>
SIMT_HOST_DEVICE inline To convert(From value) {
  if constexpr (std::is_same_v<To, uint8_t>) {
    return To(int64_t(value));
  } else {
    return To(value);
  }
}

}  // namespace simt
