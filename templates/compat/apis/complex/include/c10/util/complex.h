// @replace file
#pragma once

#include <c10/macros/Macros.h>

#include <complex>
#include <ostream>
#include <type_traits>

#include "paddle/phi/common/complex.h"

namespace c10 {

// It is also Paddle's complex, so that it can still be passed to Paddle.
template <typename T>
struct complex : phi::dtype::complex<T> {
  using value_type = T;
  using Base = phi::dtype::complex<T>;

  C10_HOST_DEVICE constexpr complex(T re = T(), T im = T())  // NOLINT
      : Base(re, im) {}
  template <typename U>
  C10_HOST_DEVICE constexpr complex(const phi::dtype::complex<U>& z)  // NOLINT
      : Base(static_cast<T>(z.real), static_cast<T>(z.imag)) {}
  template <typename U>
  complex(const std::complex<U>& z) : Base(z) {}  // NOLINT

  C10_HOST_DEVICE constexpr T real() const { return Base::real; }
  C10_HOST_DEVICE constexpr T imag() const { return Base::imag; }
  C10_HOST_DEVICE void real(T value) { Base::real = value; }
  C10_HOST_DEVICE void imag(T value) { Base::imag = value; }

#define COMPAT_COMPLEX_OPERATOR(op)                                  \
  C10_HOST_DEVICE friend complex operator op(complex a, complex b) { \
    return static_cast<Base>(a) op static_cast<Base>(b);             \
  }                                                                  \
  C10_HOST_DEVICE complex& operator op##=(complex other) {           \
    return *this = *this op other;                                   \
  }
  COMPAT_COMPLEX_OPERATOR(+)
  COMPAT_COMPLEX_OPERATOR(-)
  COMPAT_COMPLEX_OPERATOR(*)
  COMPAT_COMPLEX_OPERATOR(/)
#undef COMPAT_COMPLEX_OPERATOR

  C10_HOST_DEVICE friend complex operator-(complex z) {
    return {-z.real(), -z.imag()};
  }
  C10_HOST_DEVICE friend bool operator==(complex a, complex b) {
    return a.real() == b.real() && a.imag() == b.imag();
  }
  C10_HOST_DEVICE friend bool operator!=(complex a, complex b) {
    return !(a == b);
  }
  friend std::ostream& operator<<(std::ostream& out, complex z) {
    return out << '(' << z.real() << ',' << z.imag() << ')';
  }
};

template <typename T>
struct is_complex : std::false_type {};
template <typename T>
struct is_complex<complex<T>> : std::true_type {};
template <typename T>
struct is_complex<std::complex<T>> : std::true_type {};

}  // namespace c10

namespace std {

#define COMPAT_COMPLEX_FUNCTION(Result, name)              \
  template <typename T>                                    \
  Result name(const c10::complex<T>& z) {                  \
    return std::name(std::complex<T>(z.real(), z.imag())); \
  }
COMPAT_COMPLEX_FUNCTION(T, real)
COMPAT_COMPLEX_FUNCTION(T, imag)
COMPAT_COMPLEX_FUNCTION(T, abs)
COMPAT_COMPLEX_FUNCTION(T, arg)
COMPAT_COMPLEX_FUNCTION(T, norm)
COMPAT_COMPLEX_FUNCTION(c10::complex<T>, conj)
COMPAT_COMPLEX_FUNCTION(c10::complex<T>, exp)
COMPAT_COMPLEX_FUNCTION(c10::complex<T>, log)
COMPAT_COMPLEX_FUNCTION(c10::complex<T>, sqrt)
COMPAT_COMPLEX_FUNCTION(c10::complex<T>, sin)
COMPAT_COMPLEX_FUNCTION(c10::complex<T>, cos)
COMPAT_COMPLEX_FUNCTION(c10::complex<T>, tanh)
#undef COMPAT_COMPLEX_FUNCTION

}  // namespace std
