#include <algorithm>

namespace c10 {

#define FOREACH_PADDLE_AND_TORCH_DTYPES(_)            \
  _(uint8_t, UINT8, Byte)                             \
  _(int8_t, INT8, Char)                               \
  _(int16_t, INT16, Short)                            \
  _(int32_t, INT32, Int)                              \
  _(int64_t, INT64, Long)                             \
  _(at::Half, FLOAT16, Half)                          \
  _(float, FLOAT32, Float)                            \
  _(double, FLOAT64, Double)                          \
  _(c10::complex<float>, COMPLEX64, ComplexFloat)     \
  _(c10::complex<double>, COMPLEX128, ComplexDouble)  \
  _(bool, BOOL, Bool)                                 \
  _(at::BFloat16, BFLOAT16, BFloat16)                 \
  _(c10::Float8_e5m2, FLOAT8_E5M2, Float8_e5m2)       \
  _(c10::Float8_e4m3fn, FLOAT8_E4M3FN, Float8_e4m3fn) \
  _(uint16_t, UINT16, UInt16)                         \
  _(uint32_t, UINT32, UInt32)                         \
  _(uint64_t, UINT64, UInt64)

// @keep
#define AT_FORALL_INT_TYPES(_) \
  _(uint8_t, Byte)             \
  _(int8_t, Char)              \
  _(int16_t, Short)            \
  _(int, Int)                  \
  _(int64_t, Long)

// @keep
#define AT_FORALL_SCALAR_TYPES(_) \
  AT_FORALL_INT_TYPES(_)          \
  _(float, Float)                 \
  _(double, Double)

// @keep
// @after isComplexType
inline bool isQIntType(ScalarType t) {
  return t == ScalarType::QInt8 || t == ScalarType::QUInt8 || t == ScalarType::QInt32 || t == ScalarType::QUInt4x2 || t == ScalarType::QUInt2x4;
}

// @keep
inline bool isBarebonesUnsignedType(ScalarType t) {
  return t == kUInt16 || t == kUInt32 || t == kUInt64;
}

#if BASE_HAS("c10/core/ScalarType.h", "isSignedType")
// @swap `inline bool isSignedType(ScalarType t) { return`
// for `inline bool isSignedType(ScalarType t) { TORCH_CHECK(t != ScalarType::QInt8 && t != ScalarType::QUInt8 && t != ScalarType::QInt32, "isSignedType not supported for quantized types"); return`
#endif
// @keep
inline bool isSignedType(ScalarType t) {
  TORCH_CHECK(!isQIntType(t), "isSignedType not supported for quantized types");
  return t != kBool && t != kByte && !isBarebonesUnsignedType(t);
}

// @keep
inline ScalarType toRealValueType(ScalarType t) {
  return t == kComplexFloat ? kFloat : t == kComplexDouble ? kDouble : t;
}

// @keep
inline ScalarType toComplexType(ScalarType t) {
  const ScalarType part = toRealValueType(t);
  TORCH_CHECK(part == kBFloat16 || part == kFloat || part == kDouble, "Unknown Complex ScalarType for ", t);
  return part == kDouble ? kComplexDouble : kComplexFloat;
}

// Whether a result of `from` may be written to a tensor of `to`.
// @keep
inline bool canCast(ScalarType from, ScalarType to) {
  if (isComplexType(from)) return isComplexType(to);
  if (isFloatingType(from)) return !isIntegralType(to, /*includeBool=*/true);
  return from == kBool || to != kBool;
}

// @keep
inline ScalarType promoteTypes(ScalarType a, ScalarType b) {
  if (a == b) return a;
  if (a == ScalarType::Undefined || b == ScalarType::Undefined) return ScalarType::Undefined;
  const auto is = [&](ScalarType t) { return a == t || b == t; };
  const bool floating = isFloatingType(a) || isFloatingType(b);
  TORCH_CHECK(!isFloat8Type(a) && !isFloat8Type(b) && !isQIntType(a) && !isQIntType(b) &&
                  (floating || (!isBarebonesUnsignedType(a) && !isBarebonesUnsignedType(b))),
              "Promotion is not supported for ", a, " and ", b);
  if (is(kComplexDouble) || (is(kComplexFloat) && is(kDouble))) return kComplexDouble;
  if (is(kHalf) && is(kBFloat16)) return kFloat;
  if (is(kByte) && is(kChar)) return kShort;
  constexpr ScalarType widest_first[] = {kComplexFloat, kDouble, kFloat, kHalf, kBFloat16, kLong, kInt, kShort, kChar, kByte};
  const auto* found = std::find_if(std::begin(widest_first), std::end(widest_first), is);
  TORCH_CHECK(found != std::end(widest_first), "Cannot promote ", a, " and ", b);
  return *found;
}

}  // namespace c10
