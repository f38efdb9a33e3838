#pragma once

#include <ATen/core/Tensor.h>
#include <utils/op_empty_like.h>

namespace at {

// As in libtorch, a number on the left of `-`, `/` or `%` first takes the
// tensor's dtype.

inline Tensor operator+(const Tensor& x, const Tensor& y) { return x.add(y); }
inline Tensor operator+(const Tensor& x, const Scalar& y) { return x.add(y); }
inline Tensor operator+(const Scalar& x, const Tensor& y) { return y.add(x); }

inline Tensor operator-(const Tensor& x, const Tensor& y) { return x.sub(y); }
inline Tensor operator-(const Tensor& x, const Scalar& y) { return x.sub(y); }
inline Tensor operator-(const Scalar& x, const Tensor& y) {
  return compat::_PD_EmptyLike(y).fill_(x).sub_(y);
}

inline Tensor operator*(const Tensor& x, const Tensor& y) { return x.mul(y); }
inline Tensor operator*(const Tensor& x, const Scalar& y) { return x.mul(y); }
inline Tensor operator*(const Scalar& x, const Tensor& y) { return y.mul(x); }

inline Tensor operator/(const Tensor& x, const Tensor& y) { return x.div(y); }
inline Tensor operator/(const Tensor& x, const Scalar& y) { return x.div(y); }
inline Tensor operator/(const Scalar& x, const Tensor& y) {
  return compat::_PD_EmptyLike(y).fill_(x).div_(y);
}

inline Tensor operator%(const Tensor& x, const Tensor& y) { return x.remainder(y); }
inline Tensor operator%(const Tensor& x, const Scalar& y) { return x.remainder(y); }
inline Tensor operator%(const Scalar& x, const Tensor& y) {
  return compat::_PD_EmptyLike(y).fill_(x).remainder_(y);
}

}  // namespace at
