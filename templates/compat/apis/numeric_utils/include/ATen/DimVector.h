#pragma once

#include <c10/macros/Macros.h>
#include <c10/util/SmallVector.h>

#include <cstdint>

namespace c10 {
using DimVector = SmallVector<int64_t, 5>;
}  // namespace c10
