// The calls by which a port's code reaches the emulator.
#pragma once

#include "language.h"

#pragma GCC visibility push(default)
namespace emu {

enum class Warp { shuffle, ballot };

__aicore__ void barrier();
// Waits for the warp. A shuffle returns that lane's value; a ballot, the lanes with one.
__aicore__ uint64_t exchange(Warp kind, uint64_t value, int lane);
__aicore__ int lane();
__aicore__ void atomic(const void* address, size_t bytes);

#ifndef EMU_CHECK_ONLY
extern uint32_t max_blocks;
#define SIMT_MAX_BLOCKS emu::max_blocks

// This many unused bytes lie on each side of a variable in shared memory.
constexpr size_t kSharedFence = 1024;

void enter(const char* kernel, unsigned bound = 1024);
void shared(const void* address, size_t bytes);
void* dynamic_shared();

struct Grid {
  dim3 grid, block;
  size_t bytes = 0;
  void* stream = nullptr;
  void run(void (*thread)(void*), void* context) const;
};

// `kernel<<<a>>>(b)` becomes `Call{Grid{a}, [](auto... x) { kernel(x...); }}(b)`.
template <typename Kernel>
struct Call {
  Grid grid;
  Kernel kernel;

  template <typename... Arguments>
  void operator()(Arguments... arguments) {
    auto thread = [&] { kernel(arguments...); };
    grid.run([](void* context) { (*static_cast<decltype(thread)*>(context))(); }, &thread);
  }
};
template <typename Kernel>
Call(Grid, Kernel) -> Call<Kernel>;

inline Grid configure(dim3 grid, dim3 block, size_t bytes = 0, void* stream = nullptr) {
  return {grid, block, bytes, stream};
}
#endif

}  // namespace emu
#pragma GCC visibility pop
