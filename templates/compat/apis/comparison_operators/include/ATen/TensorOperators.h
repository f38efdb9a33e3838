#pragma once

#include <ATen/core/Tensor.h>

namespace at {

inline Tensor operator==(const Tensor& x, const Tensor& y) { return x.eq(y); }
inline Tensor operator==(const Tensor& x, const Scalar& y) { return x.eq(y); }
inline Tensor operator==(const Scalar& x, const Tensor& y) { return y.eq(x); }

inline Tensor operator!=(const Tensor& x, const Tensor& y) { return x.ne(y); }
inline Tensor operator!=(const Tensor& x, const Scalar& y) { return x.ne(y); }
inline Tensor operator!=(const Scalar& x, const Tensor& y) { return y.ne(x); }

inline Tensor operator<(const Tensor& x, const Tensor& y) { return x.lt(y); }
inline Tensor operator<(const Tensor& x, const Scalar& y) { return x.lt(y); }
inline Tensor operator<(const Scalar& x, const Tensor& y) { return y.gt(x); }

inline Tensor operator<=(const Tensor& x, const Tensor& y) { return x.le(y); }
inline Tensor operator<=(const Tensor& x, const Scalar& y) { return x.le(y); }
inline Tensor operator<=(const Scalar& x, const Tensor& y) { return y.ge(x); }

inline Tensor operator>(const Tensor& x, const Tensor& y) { return x.gt(y); }
inline Tensor operator>(const Tensor& x, const Scalar& y) { return x.gt(y); }
inline Tensor operator>(const Scalar& x, const Tensor& y) { return y.lt(x); }

inline Tensor operator>=(const Tensor& x, const Tensor& y) { return x.ge(y); }
inline Tensor operator>=(const Tensor& x, const Scalar& y) { return x.ge(y); }
inline Tensor operator>=(const Scalar& x, const Tensor& y) { return y.le(x); }

}  // namespace at
