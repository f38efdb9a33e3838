#pragma once

// malloc.h reaches device_ext.h, which has SUM, MIN and MAX as global names.
// Only devices need more of it than these two functions.
#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP) || defined(PADDLE_WITH_XPU) || defined(PADDLE_WITH_CUSTOM_DEVICE)
#include "paddle/phi/core/memory/malloc.h"
#else
#include <memory>

#include "paddle/phi/core/memory/allocation/allocator.h"

namespace paddle::memory {
PADDLE_API std::shared_ptr<phi::Allocation> AllocShared(const phi::Place& place, size_t size);
PADDLE_API allocation::AllocationPtr Alloc(const phi::Place& place, size_t size);
}  // namespace paddle::memory
#endif
