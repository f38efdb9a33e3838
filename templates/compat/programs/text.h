// Gives a value as text that is the same on Paddle and on libtorch.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <exception>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace compat::test {

template <class T>
std::string Text(const T& value);

namespace text {

template <template <class> class Use, class T, class = void>
constexpr bool kHas = false;
template <template <class> class Use, class T>
constexpr bool kHas<Use, T, std::void_t<Use<T>>> = true;

template <class T>
using Tensor = decltype(std::declval<const T&>().scalar_type());
template <class T>
using Dtype = decltype(T::BFloat16);
template <class T>
using TypeMeta = decltype(std::declval<T&>().toScalarType());
template <class T>
using Optional = decltype(std::declval<const T&>().has_value());
template <class T>
using Range = decltype(std::declval<const T&>().begin());
template <class T>
using Tuple = decltype(std::tuple_size<T>::value);
template <class T>
using Half = decltype(static_cast<float>(std::declval<const T&>().x));

inline std::string Number(double value, int digits) {
  char text[32];
  std::snprintf(text, sizeof(text), "%.*g", digits, value);
  return std::isnan(value) ? "nan" : text;
}

template <class T>
std::string Load(const char* data) {
  T value;
  std::memcpy(static_cast<void*>(&value), data, sizeof(T));
  return Text(value);
}

// Reads a 16-bit float that has `bits` bits of fraction.
template <int bits>
std::string LoadHalf(const char* data) {
  uint16_t raw;
  std::memcpy(&raw, data, sizeof(raw));
  const int top = 0x7fff >> bits, exponent = raw >> bits & top;
  const int fraction = raw & ((1 << bits) - 1);
  double value = exponent ? fraction + (1 << bits) : 2 * fraction;
  value = std::ldexp(value, exponent - top / 2 - bits);
  if (exponent == top) value = fraction ? NAN : INFINITY;
  return Number(raw >> 15 ? -value : value, 6);
}

template <class T>
std::string LoadComplex(const char* data) {
  return "(" + Load<T>(data) + "," + Load<T>(data + sizeof(T)) + ")";
}

// Returns a dtype's name, and how to read an element.
template <class T>
std::pair<const char*, std::string (*)(const char*)> Describe(T dtype) {
  if (dtype == T::Bool) return {"bool", Load<uint8_t>};
  if (dtype == T::Byte) return {"uint8", Load<uint8_t>};
  if (dtype == T::Char) return {"int8", Load<int8_t>};
  if (dtype == T::Short) return {"int16", Load<int16_t>};
  if (dtype == T::Int) return {"int32", Load<int32_t>};
  if (dtype == T::Long) return {"int64", Load<int64_t>};
  if (dtype == T::UInt16) return {"uint16", Load<uint16_t>};
  if (dtype == T::UInt32) return {"uint32", Load<uint32_t>};
  if (dtype == T::UInt64) return {"uint64", Load<uint64_t>};
  if (dtype == T::Half) return {"half", LoadHalf<10>};
  if (dtype == T::BFloat16) return {"bfloat16", LoadHalf<7>};
  if (dtype == T::Float) return {"float", Load<float>};
  if (dtype == T::Double) return {"double", Load<double>};
  if (dtype == T::ComplexFloat) return {"complex64", LoadComplex<float>};
  if (dtype == T::ComplexDouble) return {"complex128", LoadComplex<double>};
  if (dtype == T::Float8_e4m3fn) return {"e4m3fn", Load<uint8_t>};
  if (dtype == T::Float8_e5m2) return {"e5m2", Load<uint8_t>};
  return {dtype == T::Undefined ? "undefined" : "other", Load<uint8_t>};
}

template <class T>
std::string OfTensor(const T& tensor) {
  if (!tensor.defined()) return "undefined";
  const auto [name, load] = Describe(tensor.scalar_type());
  std::string text = name + Text(tensor.sizes());
  for (int64_t i = 0; i < tensor.numel(); ++i) {
    int64_t place = 0;
    for (int64_t d = tensor.dim() - 1, left = i; d >= 0; --d) {
      place += left % tensor.sizes()[d] * tensor.strides()[d];
      left /= tensor.sizes()[d];
    }
    const auto* data = static_cast<const char*>(tensor.data_ptr());
    text += " " + load(data + place * tensor.element_size());
  }
  return text;
}

}  // namespace text

template <class T>
std::string Text(const T& value) {
  std::ostringstream out;
  const char* comma = "";
  if constexpr (std::is_same_v<T, bool>) {
    out << std::boolalpha << value;
  } else if constexpr (std::is_integral_v<T>) {
    out << +value;
  } else if constexpr (std::is_floating_point_v<T>) {
    out << text::Number(value, sizeof(T) > 4 ? 12 : 6);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    out << "'" << value << "'";
  } else if constexpr (text::kHas<text::Tensor, T>) {
    out << text::OfTensor(value);
  } else if constexpr (text::kHas<text::Dtype, T>) {
    out << text::Describe(value).first;
  } else if constexpr (text::kHas<text::TypeMeta, T>) {
    out << Text(T(value).toScalarType());
  } else if constexpr (text::kHas<text::Optional, T>) {
    out << (value.has_value() ? Text(*value) : "none");
  } else if constexpr (text::kHas<text::Range, T>) {
    for (const auto& each : value) out << std::exchange(comma, ",") << Text(each);
    return "[" + out.str() + "]";
  } else if constexpr (text::kHas<text::Tuple, T>) {
    std::apply(
        [&](const auto&... each) {
          ((out << std::exchange(comma, ", ") << Text(each)), ...);
        },
        value);
    return "(" + out.str() + ")";
  } else if constexpr (text::kHas<text::Half, T>) {
    out << Text(static_cast<float>(value));
  } else {
    out << value;
  }
  return out.str();
}

// Tells whether `call` throws with `words` in its message.
template <class Call>
bool Says(const std::string& words, Call call) {
  try {
    call();
  } catch (const std::exception& error) {
    return std::string(error.what()).find(words) != std::string::npos;
  }
  return false;
}

}  // namespace compat::test
