#if !BASE_HAS("c10/util/typeid.h")
#pragma once

#include <c10/core/ScalarType.h>

#include <ostream>
#include <string_view>
#include <type_traits>

namespace c10 {

// A dtype with members. It stands in c10, and converts to a ScalarType, so that
// it can be passed wherever one can.
class TypeMeta final {
 public:
  TypeMeta() = default;

  template <typename T>
  static TypeMeta Make() {
    return fromScalarType(CppTypeToScalarType<T>::value);
  }
  static TypeMeta fromScalarType(ScalarType type) { return TypeMeta() = type; }
  TypeMeta& operator=(ScalarType type) {
    type_ = type;
    return *this;
  }

  operator ScalarType() const { return type_; }
  template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  explicit operator T() const {
    return static_cast<T>(type_);
  }
  ScalarType toScalarType() const { return type_; }
  bool isScalarType() const { return true; }
  bool isScalarType(ScalarType type) const { return type_ == type; }
  template <typename T>
  bool Match() const {
    return type_ == CppTypeToScalarType<T>::value;
  }

  size_t itemsize() const {
    return type_ == ScalarType::Undefined ? 0 : elementSize(type_);
  }

  // The C++ type, as GCC spells it.
  std::string_view name() const {
    constexpr std::pair<ScalarType, std::string_view> names[] = {
        {kBool, "bool"},
        {kByte, "unsigned char"},
        {kChar, "signed char"},
        {kShort, "short int"},
        {kInt, "int"},
        {kLong, "long int"},
        {kUInt16, "short unsigned int"},
        {kUInt32, "unsigned int"},
        {kUInt64, "long unsigned int"},
        {kHalf, "c10::Half"},
        {kBFloat16, "c10::BFloat16"},
        {kFloat, "float"},
        {kDouble, "double"},
        {kComplexFloat, "c10::complex<float>"},
        {kComplexDouble, "c10::complex<double>"},
        {kFloat8_e5m2, "c10::Float8_e5m2"},
        {kFloat8_e4m3fn, "c10::Float8_e4m3fn"},
        {ScalarType::Undefined, "nullptr (uninitialized)"}};
    for (const auto& [type, text] : names) {
      if (type == type_) return text;
    }
    return toString(type_);
  }

 private:
  ScalarType type_ = ScalarType::Undefined;
};

inline const char* toString(TypeMeta type) {
  return toString(type.toScalarType());
}

inline std::ostream& operator<<(std::ostream& out, TypeMeta type) {
  return out << type.name();
}

}  // namespace c10

namespace caffe2 {
using c10::TypeMeta;
}  // namespace caffe2
#endif
