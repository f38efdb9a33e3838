// What the parts of the emulator share. A port never sees it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace emu {

constexpr size_t kSharedBytes = 216 * 1024;
constexpr size_t kStackBytes = 64 * 1024;
// A huge number in every float format, and in every integer but the smallest.
constexpr int kPoison = 0x7b;

struct Region {
  const char* start = nullptr;
  size_t bytes = 0;

  bool holds(const char* address, size_t count) const {
    const size_t offset = uintptr_t(address) - uintptr_t(start);
    return offset < bytes && count <= bytes - offset;
  }
};

// The thread that is running. `stack` is null outside a kernel.
struct Actor {
  const char* stack = nullptr;
  uint32_t thread = 0;
  uint32_t warp_calls = 0;
};
extern Actor actor;

// In threads.cc. It ends the launch with this error.
[[noreturn]] void abandon(std::string why);

// In device.cc. It returns the last tensor storage that starts at or before the address.
Region storage_before(const char* address);

// In memory.cc.
void begin_block(size_t dynamic_bytes);
void pass_barrier();
void finish_write();

// In probes.cc.
bool mutating();

}  // namespace emu
