// CANN 9.0.0 has `assert` alone. `ascendc_assert` came later.
#pragma once

#include <assert.h>

#undef assert
#define assert(condition) (static_cast<bool>(condition) ? void() : emu::trap(#condition))
