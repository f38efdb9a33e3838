// Half, bfloat16 and float8 for both sides. The operators of c10's own types are host-only here.
// As in c10, arithmetic is done in float and rounded back.
#pragma once

namespace simt {

template <typename To, typename From>
SIMT_HOST_DEVICE inline To bit_cast(const From& value) {
  return __builtin_bit_cast(To, value);
}

// Ascend C SIMT has only `&&`, `||` and `!` for bool. Other operators get it as an int.
template <typename T>
SIMT_HOST_DEVICE constexpr auto number(T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? 1 : 0;
  } else {
    return value;
  }
}

template <typename Torch>
struct Format;

template <>
struct Format<c10::Half> {
  using Bits = uint16_t;
#ifdef __NPU_ARCH__
  __aicore__ static Bits pack(float value) { return simt::bit_cast<Bits>(__float2half(value)); }
  __aicore__ static float unpack(Bits bits) { return __half2float(__ushort_as_half(bits)); }
#else
  SIMT_HOST_DEVICE static Bits pack(float value) { return c10::Half(value).x; }
  SIMT_HOST_DEVICE static float unpack(Bits bits) {
    return c10::Half(bits, c10::Half::from_bits());
  }
#endif
};

template <>
struct Format<c10::BFloat16> {
  using Bits = uint16_t;
#ifdef __NPU_ARCH__
  __aicore__ static Bits pack(float value) { return simt::bit_cast<Bits>(__float2bfloat16(value)); }
#else
  SIMT_HOST_DEVICE static Bits pack(float value) { return c10::BFloat16(value).x; }
#endif
  SIMT_HOST_DEVICE static float unpack(Bits bits) { return simt::bit_cast<float>(uint32_t(bits) << 16); }
};

// `Largest` is the code of the largest finite value, and `Overflow` what lies past it.
// A format whose NaN is 0x80 has no negative zero.
template <int Mantissa, int Bias, uint32_t Largest, uint32_t Overflow, uint32_t NaN>
struct Float8Format {
  using Bits = uint8_t;
  static constexpr int dropped = 23 - Mantissa;
  static constexpr uint32_t shift = uint32_t(127 - Bias) << 23;
  static constexpr float subnormal = 1.0f / float(1ull << (Bias - 1 + Mantissa));

  SIMT_HOST_DEVICE static Bits pack(float value) {
    const uint32_t sign = simt::bit_cast<uint32_t>(value) >> 24 & 0x80;
    const uint32_t size = simt::bit_cast<uint32_t>(value) & 0x7fffffff;
    if (size > 0x7f800000) return NaN | sign;
    uint32_t code;
    if (size < shift + (1u << 23)) {
      code = uint32_t(::rintf(simt::bit_cast<float>(size) / subnormal));
    } else {
      const uint32_t to_even = (1u << (dropped - 1)) - 1 + (size >> dropped & 1);
      code = (size - shift + to_even) >> dropped;
    }
    if (code > Largest) return Overflow | sign;
    return code == 0 && NaN == 0x80 ? 0 : code | sign;
  }

  SIMT_HOST_DEVICE static float unpack(Bits bits) {
    const uint32_t code = bits & 0x7f, sign = uint32_t(bits & 0x80) << 24;
    uint32_t size = (code << dropped) + shift;
    if (code < (1u << Mantissa)) size = simt::bit_cast<uint32_t>(float(code) * subnormal);
    if (code > Largest) size = code == Overflow && Overflow != NaN ? 0x7f800000 : 0x7fc00000;
    return simt::bit_cast<float>(bits == NaN ? 0x7fc00000 : size | sign);
  }
};

template <>
struct Format<c10::Float8_e5m2> : Float8Format<2, 15, 0x7b, 0x7c, 0x7f> {};
template <>
struct Format<c10::Float8_e4m3fn> : Float8Format<3, 7, 0x7e, 0x7e, 0x7f> {};
template <>
struct Format<c10::Float8_e5m2fnuz> : Float8Format<2, 16, 0x7f, 0x80, 0x80> {};
template <>
struct Format<c10::Float8_e4m3fnuz> : Float8Format<3, 8, 0x7f, 0x80, 0x80> {};

template <typename Torch>
struct Narrow {
  struct from_bits_t {};
  typename Format<Torch>::Bits x;

  Narrow() = default;
  SIMT_HOST_DEVICE constexpr Narrow(decltype(x) bits, from_bits_t) : x(bits) {}
  SIMT_HOST_DEVICE Narrow(float value) : x(Format<Torch>::pack(value)) {}
  SIMT_HOST_DEVICE operator float() const { return Format<Torch>::unpack(x); }
  template <typename To, typename = std::enable_if_t<std::is_same_v<To, c10::Scalar>>>
  operator To() const {
    return float(*this);
  }
  SIMT_HOST_DEVICE static constexpr from_bits_t from_bits() { return {}; }
  SIMT_HOST_DEVICE Narrow operator-() const { return -float(*this); }
};

template <typename T>
inline constexpr bool is_narrow = false;
template <typename Torch>
inline constexpr bool is_narrow<Narrow<Torch>> = true;

// Beside an integer the result is narrow; beside a float it is that float's type.
template <typename Torch, typename Other>
using Mixed = std::enable_if_t<
    std::is_arithmetic_v<Other>,
    std::conditional_t<std::is_integral_v<Other>, Narrow<Torch>, Other>>;

#define SIMT_OPERATOR(op)                                                                      \
  template <typename T>                                                                        \
  SIMT_HOST_DEVICE inline Narrow<T> operator op(Narrow<T> a, Narrow<T> b) {                    \
    return float(a) op float(b);                                                               \
  }                                                                                            \
  template <typename T, typename U>                                                            \
  SIMT_HOST_DEVICE inline Mixed<T, U> operator op(Narrow<T> a, U b) {                          \
    return Mixed<T, U>(a) op Mixed<T, U>(b);                                                   \
  }                                                                                            \
  template <typename T, typename U>                                                            \
  SIMT_HOST_DEVICE inline Mixed<T, U> operator op(U a, Narrow<T> b) {                          \
    return Mixed<T, U>(a) op Mixed<T, U>(b);                                                   \
  }                                                                                            \
  template <typename T, typename U>                                                            \
  SIMT_HOST_DEVICE inline Narrow<T>& operator op##=(Narrow<T>& a, const U& b) {                \
    return a = a op Narrow<T>(b);                                                              \
  }
SIMT_OPERATOR(+)
SIMT_OPERATOR(-)
SIMT_OPERATOR(*)
SIMT_OPERATOR(/)
#undef SIMT_OPERATOR

template <typename T>
SIMT_HOST_DEVICE inline uint16_t half_bits(T value) {
  return Narrow<c10::Half>(value).x;
}

SIMT_HOST_DEVICE inline Narrow<c10::Half> half_from_bits(uint16_t bits) { return {bits, {}}; }

// The type that kernels use for one of torch's.
template <typename T>
struct OnDevice {
  using type = T;
};
template <c10::ScalarType Type>
using device_t = typename OnDevice<c10::impl::ScalarTypeToCPPTypeT<Type>>::type;

}  // namespace simt

#define SIMT_NARROW_TYPE(Name)                                                                 \
  namespace simt {                                                                             \
  using Name = Narrow<c10::Name>;                                                              \
  template <>                                                                                  \
  struct OnDevice<c10::Name> {                                                                 \
    using type = Name;                                                                         \
  };                                                                                           \
  }                                                                                            \
  template <>                                                                                  \
  struct c10::CppTypeToScalarType<simt::Name> : c10::CppTypeToScalarType<c10::Name> {};        \
  template <>                                                                                  \
  struct at::OpMathType<simt::Name> : at::OpMathType<c10::Name> {};                            \
  template <c10::DeviceType Device>                                                            \
  struct at::AccumulateTypeDevice<simt::Name, Device>                                          \
      : at::AccumulateTypeDevice<c10::Name, Device> {};                                        \
  template <>                                                                                  \
  inline simt::Name c10::Scalar::to<simt::Name>() const {                                      \
    return {to<c10::Name>().x, simt::Name::from_bits()};                                       \
  }                                                                                            \
  template <>                                                                                  \
  inline simt::Name at::Tensor::item<simt::Name>() const {                                     \
    return item().to<simt::Name>();                                                            \
  }                                                                                            \
  SIMT_DATA_POINTER(data_ptr, , Name, )                                                        \
  SIMT_DATA_POINTER(mutable_data_ptr, , Name, )                                                \
  SIMT_DATA_POINTER(const_data_ptr, const, Name, )                                             \
  SIMT_DATA_POINTER(const_data_ptr, const, Name, const)
#define SIMT_DATA_POINTER(method, result, Name, argument)                                      \
  template <>                                                                                  \
  inline result simt::Name* at::TensorBase::method<argument simt::Name>() const {              \
    return reinterpret_cast<result simt::Name*>(method<c10::Name>());                          \
  }
SIMT_NARROW_TYPE(Half)
SIMT_NARROW_TYPE(BFloat16)
SIMT_NARROW_TYPE(Float8_e5m2)
SIMT_NARROW_TYPE(Float8_e4m3fn)
SIMT_NARROW_TYPE(Float8_e5m2fnuz)
SIMT_NARROW_TYPE(Float8_e4m3fnuz)
#undef SIMT_DATA_POINTER
#undef SIMT_NARROW_TYPE

template <>
struct c10::is_reduced_floating_point<simt::Half> : std::true_type {};
template <>
struct c10::is_reduced_floating_point<simt::BFloat16> : std::true_type {};
