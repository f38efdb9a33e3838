// Warp calls. They take no mask.
#pragma once

namespace emu {

// A lane outside the caller's group of `width` gives the caller its own value.
template <typename T>
__aicore__ T shuffle(T value, int source, bool inside) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  bits = exchange(Warp::shuffle, bits, inside ? source : lane());
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

}  // namespace emu

#define EMU_SHUFFLES(T)                                                                   \
  __aicore__ inline T asc_shfl(T value, int32_t source, int32_t width = warpSize) {       \
    return emu::shuffle(value, emu::lane() / width * width + (source & (width - 1)), true); \
  }                                                                                       \
  __aicore__ inline T asc_shfl_up(T value, uint32_t delta, int32_t width = warpSize) {    \
    return emu::shuffle(value, emu::lane() - delta, emu::lane() % width >= delta);        \
  }                                                                                       \
  __aicore__ inline T asc_shfl_down(T value, uint32_t delta, int32_t width = warpSize) {  \
    return emu::shuffle(value, emu::lane() + delta, emu::lane() % width + delta < width); \
  }                                                                                       \
  __aicore__ inline T asc_shfl_xor(T value, int32_t mask, int32_t width = warpSize) {     \
    const int source = emu::lane() ^ mask;                                                \
    return emu::shuffle(value, source, source / width <= emu::lane() / width);            \
  }
EMU_SHUFFLES(int32_t) EMU_SHUFFLES(uint32_t) EMU_SHUFFLES(int64_t) EMU_SHUFFLES(uint64_t)
EMU_SHUFFLES(float) EMU_SHUFFLES(half) EMU_SHUFFLES(bfloat16_t)
#undef EMU_SHUFFLES

__aicore__ inline uint32_t asc_ballot(int32_t vote) {
  return emu::exchange(emu::Warp::ballot, vote != 0, 0);
}
__aicore__ inline uint32_t asc_activemask() { return asc_ballot(1); }
__aicore__ inline int32_t asc_any(int32_t vote) { return asc_ballot(vote) != 0; }
__aicore__ inline int32_t asc_all(int32_t vote) { return asc_ballot(!vote) == 0; }

#define EMU_REDUCE(name, combined)                                  \
  template <typename T>                                             \
  __aicore__ T asc_reduce_##name(T value) {                         \
    const uint32_t lanes = asc_activemask();                        \
    T a = asc_shfl(value, __builtin_ctz(lanes));                    \
    for (uint32_t rest = lanes; rest &= rest - 1;) {                \
      const T b = asc_shfl(value, __builtin_ctz(rest));             \
      a = combined;                                                 \
    }                                                               \
    return a;                                                       \
  }
EMU_REDUCE(add, a + b) EMU_REDUCE(max, a < b ? b : a) EMU_REDUCE(min, b < a ? b : a)
#undef EMU_REDUCE
