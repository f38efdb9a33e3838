#pragma once

struct bfloat16_t {
  uint16_t bits;
};

#pragma GCC visibility push(default)
__aicore__ bfloat16_t __float2bfloat16(float value);
__aicore__ float __bfloat162float(bfloat16_t value);
#pragma GCC visibility pop
