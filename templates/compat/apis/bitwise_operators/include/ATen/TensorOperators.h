#pragma once

#include <ATen/core/Tensor.h>

namespace at {

inline Tensor operator&(const Tensor& x, const Tensor& y) { return x.bitwise_and(y); }
inline Tensor operator&(const Tensor& x, const Scalar& y) { return x.bitwise_and(y); }
inline Tensor operator&(const Scalar& x, const Tensor& y) { return y.bitwise_and(x); }

inline Tensor operator|(const Tensor& x, const Tensor& y) { return x.bitwise_or(y); }
inline Tensor operator|(const Tensor& x, const Scalar& y) { return x.bitwise_or(y); }
inline Tensor operator|(const Scalar& x, const Tensor& y) { return y.bitwise_or(x); }

inline Tensor operator^(const Tensor& x, const Tensor& y) { return x.bitwise_xor(y); }
inline Tensor operator^(const Tensor& x, const Scalar& y) { return x.bitwise_xor(y); }
inline Tensor operator^(const Scalar& x, const Tensor& y) { return y.bitwise_xor(x); }

}  // namespace at
