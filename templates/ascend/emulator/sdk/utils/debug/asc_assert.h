// CANN 9.0.0 has `assert` alone, and `ascendc_assert` came later. As in the SDK, it is C's own
// macro, with a function behind it for the device. The emulator links its own in that place.
#pragma once

#include <assert.h>

#ifdef EMU_CHECK_ONLY
[[noreturn]] __aicore__ void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;
#endif
