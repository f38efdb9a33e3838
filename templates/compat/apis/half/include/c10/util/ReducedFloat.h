#pragma once

#include <c10/macros/Macros.h>

#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace c10::detail {

// What Half and BFloat16 share. `Base` is Paddle's type of the same bits, so
// that they and their pointers can still be passed to Paddle.
template <typename Self, typename Base>
struct ReducedFloat : Base {
 private:
  // The type of `Self` with a `T`. Only float and double are wider.
  template <typename T>
  using Result = std::enable_if_t<
      std::is_same_v<T, Base> || (std::is_arithmetic_v<T> && !std::is_class_v<T>),
      std::conditional_t<std::is_integral_v<T> || std::is_class_v<T>, Self, T>>;

 public:
  struct from_bits_t {};
  C10_HOST_DEVICE static constexpr from_bits_t from_bits() { return {}; }

  ReducedFloat() = default;
  C10_HOST_DEVICE constexpr ReducedFloat(uint16_t bits, from_bits_t) : Base() {
    this->x = bits;
  }
  C10_HOST_DEVICE ReducedFloat(Base value) : Base(value) {}  // NOLINT

  // It hides Paddle's, with which `std::exp(x)` or `x < 1` would be ambiguous.
  C10_HOST_DEVICE explicit operator double() const {
    return static_cast<float>(*this);
  }

#define COMPAT_REDUCED_FLOAT_OPERATOR(op)                                  \
  C10_HOST_DEVICE friend Self operator op(Self a, Self b) {                \
    return static_cast<float>(a) op static_cast<float>(b);                 \
  }                                                                        \
  template <typename T>                                                    \
  C10_HOST_DEVICE friend Result<T> operator op(Self a, T b) {              \
    return static_cast<Result<T>>(a) op static_cast<Result<T>>(b);         \
  }                                                                        \
  template <typename T>                                                    \
  C10_HOST_DEVICE friend Result<T> operator op(T a, Self b) {              \
    return static_cast<Result<T>>(a) op static_cast<Result<T>>(b);         \
  }                                                                        \
  template <typename T, typename = decltype(Self(std::declval<T>()))>      \
  C10_HOST_DEVICE friend Self& operator op##=(Self& a, const T& b) {       \
    return a = a op Self(b);                                               \
  }
  COMPAT_REDUCED_FLOAT_OPERATOR(+)
  COMPAT_REDUCED_FLOAT_OPERATOR(-)
  COMPAT_REDUCED_FLOAT_OPERATOR(*)
  COMPAT_REDUCED_FLOAT_OPERATOR(/)
#undef COMPAT_REDUCED_FLOAT_OPERATOR

  C10_HOST_DEVICE friend Self operator-(Self a) {
    return Self(static_cast<uint16_t>(a.x ^ 0x8000), from_bits());
  }
  C10_HOST_DEVICE friend float abs(Self a) {
    return Self(static_cast<uint16_t>(a.x & 0x7FFF), from_bits());
  }
};

// Paddle's limits, but as constant expressions of type `Self`.
template <typename Self, typename Base>
struct ReducedFloatLimits : std::numeric_limits<Base> {
  static constexpr Self(min)() { return Of(kUnit); }
  static constexpr Self(max)() { return Of(kInfinity - 1); }
  static constexpr Self lowest() { return Of(0x8000 | (kInfinity - 1)); }
  static constexpr Self epsilon() { return Of(kOne - kFraction * kUnit); }
  static constexpr Self round_error() { return Of(kOne - kUnit); }
  static constexpr Self infinity() { return Of(kInfinity); }
  static constexpr Self quiet_NaN() { return Of(kInfinity | kUnit / 2); }
  static constexpr Self signaling_NaN() { return Of(kInfinity | kUnit / 4); }
  static constexpr Self denorm_min() { return Of(1); }

 private:
  static constexpr int kFraction = std::numeric_limits<Base>::digits - 1;
  static constexpr int kUnit = 1 << kFraction;  // One step of the exponent.
  static constexpr int kInfinity = 0x8000 - kUnit, kOne = 0x4000 - kUnit;

  static constexpr Self Of(int bits) {
    return Self(static_cast<uint16_t>(bits), Self::from_bits());
  }
};

}  // namespace c10::detail
