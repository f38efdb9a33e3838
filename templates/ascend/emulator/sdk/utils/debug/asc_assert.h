#pragma once

#include <assert.h>

#undef assert
#define assert ascendc_assert
#define ascendc_assert(condition) (static_cast<bool>(condition) ? void() : emu::trap(#condition))
