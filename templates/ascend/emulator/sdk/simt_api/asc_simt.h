// The math, bit and vector calls of Ascend C SIMT that a port may use.
#pragma once

#ifdef EMU_CHECK_ONLY
// The device has no double forms. They are declared so that the compiled code shows each use.
#define EMU_UNARY(name)                 \
  __aicore__ float name##f(float);      \
  __aicore__ double name(double);
#define EMU_BINARY(name)                  \
  __aicore__ float name##f(float, float); \
  __aicore__ double name(double, double);
EMU_UNARY(acos) EMU_UNARY(acosh) EMU_UNARY(asin) EMU_UNARY(asinh) EMU_UNARY(atan) EMU_UNARY(atanh)
EMU_UNARY(cbrt) EMU_UNARY(ceil) EMU_UNARY(cos) EMU_UNARY(cosh) EMU_UNARY(erf) EMU_UNARY(erfc)
EMU_UNARY(exp) EMU_UNARY(exp10) EMU_UNARY(exp2) EMU_UNARY(expm1) EMU_UNARY(fabs) EMU_UNARY(floor)
EMU_UNARY(j0) EMU_UNARY(j1) EMU_UNARY(lgamma) EMU_UNARY(log) EMU_UNARY(log10) EMU_UNARY(log1p)
EMU_UNARY(log2) EMU_UNARY(nearbyint) EMU_UNARY(rint) EMU_UNARY(round) EMU_UNARY(sin)
EMU_UNARY(sinh) EMU_UNARY(sqrt) EMU_UNARY(tan) EMU_UNARY(tanh) EMU_UNARY(tgamma) EMU_UNARY(trunc)
EMU_UNARY(y0) EMU_UNARY(y1)
EMU_BINARY(atan2) EMU_BINARY(copysign) EMU_BINARY(fmax) EMU_BINARY(fmin) EMU_BINARY(fmod)
EMU_BINARY(hypot) EMU_BINARY(nextafter) EMU_BINARY(pow) EMU_BINARY(remainder)
#undef EMU_UNARY
#undef EMU_BINARY
__aicore__ float fmaf(float, float, float);
__aicore__ float frexpf(float, int*);
__aicore__ float ldexpf(float, int);
#endif

#pragma GCC visibility push(default)
__aicore__ float erfinvf(float x);
__aicore__ float normcdff(float x);
__aicore__ float rsqrtf(float x);
#pragma GCC visibility pop

__aicore__ inline float __fdividef(float a, float b) { return a / b; }
__aicore__ inline float __saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }
__aicore__ inline int __popc(uint64_t x) { return __builtin_popcountll(x); }
__aicore__ inline int __popc(uint32_t x) { return __builtin_popcount(x); }
__aicore__ inline int __clz(int32_t x) { return x ? __builtin_clz(x) : 32; }
__aicore__ inline int __clz(int64_t x) { return x ? __builtin_clzll(x) : 64; }
__aicore__ inline int __ffs(int32_t x) { return __builtin_ffs(x); }
__aicore__ inline uint32_t __brev(uint32_t x) { return __builtin_bitreverse32(x); }
__aicore__ inline uint32_t __umulhi(uint32_t a, uint32_t b) { return uint64_t(a) * b >> 32; }
__aicore__ inline int32_t __mulhi(int32_t a, int32_t b) { return int64_t(a) * b >> 32; }
__aicore__ inline int32_t __float_as_int(float x) { return __builtin_bit_cast(int32_t, x); }
__aicore__ inline uint32_t __float_as_uint(float x) { return __builtin_bit_cast(uint32_t, x); }
__aicore__ inline float __int_as_float(int32_t x) { return __builtin_bit_cast(float, x); }
__aicore__ inline float __uint_as_float(uint32_t x) { return __builtin_bit_cast(float, x); }
__aicore__ inline int32_t __float2int_rn(float x) {
  return x != x ? 0 : x >= 0x1p31f ? INT32_MAX : x <= -0x1p31f ? INT32_MIN : int32_t(rintf(x));
}

#define EMU_VECTORS(name, T)                                                        \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                \
  struct name##3 { T x, y, z; };                                                    \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };                          \
  __aicore__ inline name##2 make_##name##2(T x, T y) { return {x, y}; }             \
  __aicore__ inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }     \
  __aicore__ inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
EMU_VECTORS(char, signed char) EMU_VECTORS(uchar, unsigned char) EMU_VECTORS(short, short)
EMU_VECTORS(ushort, unsigned short) EMU_VECTORS(int, int) EMU_VECTORS(uint, unsigned)
EMU_VECTORS(long, long) EMU_VECTORS(ulong, unsigned long) EMU_VECTORS(float, float)
#undef EMU_VECTORS
