#pragma once

#include <assert.h>

#if defined(__NPU_ARCH__)
#ifdef EMU_CHECK_ONLY
extern "C" __aicore__ void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;
#else
#undef assert
#define assert(condition) (static_cast<bool>(condition) ? void() : emu::trap(#condition))
#endif
#endif
