#pragma once

struct half {
  uint16_t bits;
};

#pragma GCC visibility push(default)
__aicore__ half __float2half(float value);
__aicore__ float __half2float(half value);
#pragma GCC visibility pop
__aicore__ inline half __ushort_as_half(uint16_t bits) { return {bits}; }
