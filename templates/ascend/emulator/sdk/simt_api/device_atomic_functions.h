// Atomics, on 32 and 64 bits alone.
#pragma once

#define EMU_ATOMIC(name, result)                                                             \
  template <typename T, typename... Given>                                                   \
  __aicore__ T asc_atomic_##name(T* address, Given... given) {                               \
    static_assert(sizeof(T) >= 4, "the device has no atomics on 8 or 16 bits");              \
    const T held = *address, operands[] = {T(given)...}, value = operands[sizeof...(given) - 1]; \
    emu::atomic(address, sizeof(T));                                                         \
    *address = result;                                                                       \
    return held;                                                                             \
  }
EMU_ATOMIC(add, held + value)
EMU_ATOMIC(sub, held - value)
EMU_ATOMIC(exch, value)
EMU_ATOMIC(max, held < value ? value : held)
EMU_ATOMIC(min, value < held ? value : held)
EMU_ATOMIC(inc, held >= value ? 0 : held + 1)
EMU_ATOMIC(dec, held == 0 || held > value ? value : held - 1)
EMU_ATOMIC(cas, held == operands[0] ? value : held)
EMU_ATOMIC(and, held & value)
EMU_ATOMIC(or, held | value)
EMU_ATOMIC(xor, held ^ value)
#undef EMU_ATOMIC
