// @replace file
#pragma once

#include <c10/core/ScalarType.h>
#include <c10/util/Exception.h>

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <ostream>
#include <sstream>
#include <string>
#include <type_traits>

#include "paddle/phi/common/scalar.h"

namespace c10 {

// It is also Paddle's Scalar, so Paddle's kernels take it as it is.
class Scalar : public paddle::experimental::Scalar {
  using Base = paddle::experimental::Scalar;

 public:
  using Base::Base;
  Scalar() : Base(int64_t{0}) {}
  Scalar(const Base& value) : Base(value) {}  // NOLINT
  // Few kernels take uint64, so a size_t counts as an int64 where it can.
  Scalar(uint64_t value)  // NOLINT
      : Base(value >> 63 ? Base(value) : Base(static_cast<int64_t>(value))) {}
  // For the integers that have no name of a fixed width, such as `long long`.
  template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Scalar(T value)  // NOLINT
      : Scalar(std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>{value}) {}

  bool isBoolean() const { return dtype() == phi::DataType::BOOL; }
  bool isComplex() const {
    return dtype() == phi::DataType::COMPLEX64 ||
           dtype() == phi::DataType::COMPLEX128;
  }
  bool isFloatingPoint() const {
    return dtype() == phi::DataType::FLOAT64 ||
           dtype() == phi::DataType::FLOAT32 ||
           dtype() == phi::DataType::FLOAT16 ||
           dtype() == phi::DataType::BFLOAT16;
  }
  bool isIntegral(bool includeBool = false) const {
    return isBoolean() ? includeBool : !isFloatingPoint() && !isComplex();
  }
  bool isUnsigned() const { return isIntegral() && Base::to<double>() >= 0; }
  bool isSymbolic() const { return false; }

  ScalarType type() const {
    if (isComplex()) return ScalarType::ComplexDouble;
    if (isFloatingPoint()) return ScalarType::Double;
    if (isBoolean()) return ScalarType::Bool;
    return ExceedsInt64() ? ScalarType::UInt64 : ScalarType::Long;
  }

  template <typename T>
  T to() const { return _PD_Checked<T>(); }

  bool toBool() const { return _PD_Checked<bool>(); }
  uint8_t toByte() const { return _PD_Checked<uint8_t>(); }
  int8_t toChar() const { return _PD_Checked<int8_t>(); }
  int16_t toShort() const { return _PD_Checked<int16_t>(); }
  int toInt() const { return _PD_Checked<int>(); }
  int64_t toLong() const { return _PD_Checked<int64_t>(); }
  uint16_t toUInt16() const { return _PD_Checked<uint16_t>(); }
  uint32_t toUInt32() const { return _PD_Checked<uint32_t>(); }
  uint64_t toUInt64() const { return _PD_Checked<uint64_t>(); }
  Half toHalf() const { return _PD_Checked<Half>(); }
  BFloat16 toBFloat16() const { return _PD_Checked<BFloat16>(); }
  float toFloat() const { return _PD_Checked<float>(); }
  double toDouble() const { return _PD_Checked<double>(); }
  complex<float> toComplexFloat() const { return _PD_Checked<complex<float>>(); }
  complex<double> toComplexDouble() const { return _PD_Checked<complex<double>>(); }

  Scalar operator-() const {
    TORCH_CHECK(!isBoolean(), "torch boolean negative, the `-` operator, is not supported.");
    if (isComplex()) return -Parts();
    if (isFloatingPoint()) return -toDouble();
    return static_cast<int64_t>(uint64_t{0} - static_cast<uint64_t>(toLong()));
  }

  Scalar conj() const {
    if (!isComplex()) return *this;
    return phi::dtype::complex<double>(Parts().real, -Parts().imag);
  }

  Scalar log() const {
    if (!isComplex()) return std::log(toDouble());
    const auto result = std::log(std::complex<double>(Parts().real, Parts().imag));
    return phi::dtype::complex<double>(result.real(), result.imag());
  }

  // A bool equals only a bool.
  template <typename T>
  bool equal(T number) const {
    const Scalar other(number);
    if (isBoolean() != other.isBoolean()) return false;
    if (!isIntegral() || !other.isIntegral()) return Parts() == other.Parts();
    return type() == other.type() && Base::to<uint64_t>() == other.Base::to<uint64_t>();
  }

  // The number as a T. It throws if T cannot hold it.
  template <typename T>
  T _PD_Checked() const {
    const auto parts = Parts();
    if constexpr (std::is_same_v<T, bool>) {
      return parts.real != 0 || parts.imag != 0;
    } else if constexpr (std::is_constructible_v<T, double, double>) {
      using Part = std::conditional_t<sizeof(T) == 8, float, double>;
      const Scalar real(parts.real), imag(parts.imag);
      return T(real._PD_Checked<Part>(), imag._PD_Checked<Part>());
    } else {
      TORCH_CHECK(parts.imag == 0 && Fits<T>(), "value cannot be converted to the type without overflow");
      if constexpr (std::is_class_v<T>) {
        return static_cast<T>(Base::to<float>());
      } else if (ExceedsInt64()) {
        return static_cast<T>(Base::to<uint64_t>());
      } else {
        return isIntegral(true) ? static_cast<T>(Base::to<int64_t>()) : static_cast<T>(parts.real);
      }
    }
  }

 private:
  phi::dtype::complex<double> Parts() const {
    if (isComplex()) return Base::to<phi::dtype::complex<double>>();
    return {Base::to<double>(), 0};
  }

  bool ExceedsInt64() const {
    return dtype() == phi::DataType::UINT64 && Base::to<uint64_t>() >> 63;
  }

  template <typename T>
  bool Fits() const {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>) {
      if (isIntegral(true)) {
        const uint64_t bits = Base::to<uint64_t>(), most = (Limits::max)();
        if (ExceedsInt64() || bits >> 63 == 0) return bits <= most;
        // A negative integer wraps around in an unsigned type.
        return uint64_t{0} - bits <= most + Limits::is_signed;
      }
    }
    const double value = Base::to<double>();
    if (std::isnan(value)) return !std::is_integral_v<T>;
    if (std::isinf(value)) return Limits::has_infinity;
    return static_cast<double>(Limits::lowest()) <= value && value <= static_cast<double>((Limits::max)());
  }
};

inline std::ostream& operator<<(std::ostream& out, const Scalar& value) {
  if (value.isBoolean()) return out << (value.toBool() ? "true" : "false");
  if (value.isFloatingPoint()) return out << value.toDouble();
  if (value.isUnsigned()) return out << value.toUInt64();
  if (value.isIntegral()) return out << value.toLong();
  const auto parts = value.to<phi::dtype::complex<double>>();
  return out << '(' << parts.real << ',' << parts.imag << ')';
}

inline std::string toString(const Scalar& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

}  // namespace c10

namespace at {
using c10::Scalar;
}  // namespace at

namespace torch {
using c10::Scalar;
}  // namespace torch
