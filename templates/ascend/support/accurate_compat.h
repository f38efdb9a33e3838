// Some math functions of Ascend C SIMT lose small arguments, large ones or the sign of zero: its
// `log1pf(1e-8f)` is 0, and its `copysignf` takes -0 for positive. These are built from `expf`,
// `logf` and `sqrtf` instead.
#pragma once

namespace simt::accurate {

using ::cbrtf, ::ceilf, ::cosf, ::erfcf, ::erff, ::exp2f, ::expf, ::floorf, ::fmaxf, ::fminf;
using ::fmodf, ::hypotf, ::lgammaf, ::log10f, ::log2f, ::logf, ::nearbyintf, ::remainderf, ::rintf;
using ::roundf, ::sinf, ::sqrtf, ::tanf, ::tgammaf, ::truncf;

constexpr float pi = 3.14159265358979f, ln2 = 0.69314718055995f;
constexpr uint32_t sign_bit = 0x80000000;

SIMT_HOST_DEVICE inline float fabsf(float x) {
  return simt::bit_cast<float>(simt::bit_cast<uint32_t>(x) & ~sign_bit);
}

SIMT_HOST_DEVICE inline float copysignf(float size, float sign) {
  return simt::bit_cast<float>(simt::bit_cast<uint32_t>(fabsf(size)) |
                               (simt::bit_cast<uint32_t>(sign) & sign_bit));
}

// The quotient makes up for what the sum has rounded away.
SIMT_HOST_DEVICE inline float log1pf(float x) {
  const float sum = 1.0f + x;
  if (sum == 1.0f) return x;
  return x > 1.0f ? logf(sum) : logf(sum) * (x / (sum - 1.0f));
}

SIMT_HOST_DEVICE inline float expm1f(float x) {
  const float power = expf(x);
  if (power == 1.0f) return x;
  return fabsf(x) < 0.5f ? (power - 1.0f) * (x / logf(power)) : power - 1.0f;
}

// The root of e^x is squared last, so that nothing overflows before the result does.
SIMT_HOST_DEVICE inline float coshf(float x) {
  const float root = expf(0.5f * fabsf(x));
  return 0.5f * root * root + 0.5f / root / root;
}

SIMT_HOST_DEVICE inline float sinhf(float x) {
  if (fabsf(x) > 10.0f) return copysignf(coshf(x), x);
  const float grown = expm1f(fabsf(x));
  return copysignf(0.5f * (grown + grown / (grown + 1.0f)), x);
}

SIMT_HOST_DEVICE inline float tanhf(float x) {
  if (fabsf(x) > 10.0f) return copysignf(1.0f, x);
  const float grown = expm1f(2.0f * fabsf(x));
  return copysignf(grown / (grown + 2.0f), x);
}

SIMT_HOST_DEVICE inline float acoshf(float x) {
  if (x < 1.0f) return sqrtf(x - 1.0f);  // NaN
  if (x > 4096.0f) return logf(x) + ln2;
  return log1pf(x - 1.0f + sqrtf((x - 1.0f) * (x + 1.0f)));
}

SIMT_HOST_DEVICE inline float asinhf(float x) {
  const float a = fabsf(x);
  if (a > 4096.0f) return copysignf(logf(a) + ln2, x);
  return copysignf(log1pf(a + a * a / (1.0f + sqrtf(1.0f + a * a))), x);
}

SIMT_HOST_DEVICE inline float atanhf(float x) {
  const float a = fabsf(x);
  return copysignf(0.5f * log1pf(2.0f * a / (1.0f - a)), x);
}

// For 0 <= x <= 1. Taylor's series is short once its argument is below tan(pi / 8).
SIMT_HOST_DEVICE inline float small_atan(float x) {
  const bool far = x > 0.41421356f;
  const float t = far ? (x - 1.0f) / (x + 1.0f) : x;
  float series = 0.0f;
  for (int odd = 19; odd > 0; odd -= 2) series = 1.0f / float(odd) - t * t * series;
  return far ? 0.25f * pi + t * series : t * series;
}

SIMT_HOST_DEVICE inline float atan2f(float y, float x) {
  const float rise = fabsf(y), run = fabsf(x);
  float angle = rise == 0.0f ? 0.0f : 0.25f * pi;
  if (rise != run) angle = rise < run ? small_atan(rise / run) : 0.5f * pi - small_atan(run / rise);
  return copysignf(simt::bit_cast<uint32_t>(x) & sign_bit ? pi - angle : angle, y);
}

SIMT_HOST_DEVICE inline float atanf(float x) { return atan2f(x, 1.0f); }
SIMT_HOST_DEVICE inline float asinf(float x) { return atan2f(x, sqrtf((1.0f - x) * (1.0f + x))); }
SIMT_HOST_DEVICE inline float acosf(float x) { return atan2f(sqrtf((1.0f - x) * (1.0f + x)), x); }

}  // namespace simt::accurate
