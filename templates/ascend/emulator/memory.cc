// The memory that kernels use. opferry makes each load and store call `emu_access` first, which
// finds accesses that are out of bounds or misaligned, and races between the threads of a block.
#include <link.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "machine.h"
#include "runtime.h"

namespace emu {
namespace {

enum Access { kRead, kWrite, kAtomic };

alignas(64) char dynamic_memory[kSharedFence + kSharedBytes + kSharedFence];
std::vector<Region> shared_regions;  // the first is the dynamic one

struct Found {
  Region region;
  bool is_tensor;
};
std::vector<Found> recent;

// The constants and the static variables of the loaded libraries, by address. A block lists them
// at most once, since a mutant may read out of bounds millions of times.
std::vector<Region> segments;

Region static_data_at(const char* address) {
  if (segments.empty()) {
    dl_iterate_phdr(
        [](dl_phdr_info* library, size_t, void*) {
          for (int i = 0; i < library->dlpi_phnum; ++i) {
            const auto& part = library->dlpi_phdr[i];
            const char* start = reinterpret_cast<char*>(library->dlpi_addr + part.p_vaddr);
            if (part.p_type == PT_LOAD) segments.push_back({start, part.p_memsz});
          }
          return 0;
        },
        nullptr);
    std::sort(segments.begin(), segments.end(), [](auto& a, auto& b) { return a.start < b.start; });
  }
  const auto after = std::partition_point(segments.begin(), segments.end(),
                                          [&](auto& segment) { return segment.start <= address; });
  return after == segments.begin() ? Region{} : after[-1];
}

enum class Memory { tensor, shared, constant, beside_shared, none };

Memory memory_at(const char* address, size_t bytes) {
  bool beside = Region{dynamic_memory, sizeof dynamic_memory}.holds(address, 1);
  for (const Region& region : shared_regions) {
    if (region.holds(address, bytes)) return Memory::shared;
    beside |= Region{region.start - kSharedFence, region.bytes + 2 * kSharedFence}.holds(address, 1);
  }
  if (beside) return Memory::beside_shared;
  for (const auto& [region, is_tensor] : recent) {
    if (region.holds(address, bytes)) return is_tensor ? Memory::tensor : Memory::constant;
  }
  Found found{storage_before(address), true};
  if (!found.region.holds(address, bytes)) found = {static_data_at(address), false};
  if (!found.region.holds(address, bytes)) return Memory::none;
  if (recent.size() == 8) recent.erase(recent.begin());
  recent.push_back(found);
  return found.is_tensor ? Memory::tensor : Memory::constant;
}

// Who used a byte: the thread's number plus one, below the count of its warp's calls. 0 is nobody.
using Mark = uint32_t;
constexpr int kThreadBits = 12;
constexpr Mark kSeveral = ~Mark(0);

Mark own_mark() { return actor.warp_calls << kThreadBits | (actor.thread + 1); }
uint32_t thread_of(Mark mark) { return (mark & ((1 << kThreadBits) - 1)) - 1; }

// A warp call orders the lanes of that warp.
bool unordered(Mark earlier) {
  if (!earlier || earlier == kSeveral || thread_of(earlier) == actor.thread) return false;
  const bool same_warp = thread_of(earlier) / warpSize == actor.thread / warpSize;
  return !same_warp || earlier >> kThreadBits == own_mark() >> kThreadBits;
}

struct Uses {
  Mark writer, atomic, readers[2];
};

// The uses of each word since the last barrier. A barrier empties it by a new `interval`.
struct Slot {
  uintptr_t index;
  uint32_t interval, word;
};
std::vector<Slot> slots(1024);
std::vector<std::array<Uses, 4>> words;
uint32_t interval = 1;

// Eight neighbouring words get neighbouring slots, since the next thread mostly wants them.
Slot& slot_for(uintptr_t index) {
  for (size_t at = (index / 8 * 0x9e3779b97f4a7c15 >> 32) + index % 8;; at += 9) {
    Slot& slot = slots[at & (slots.size() - 1)];
    if (slot.interval != interval || slot.index == index) return slot;
  }
}

[[gnu::noinline]] void grow_slots() {
  std::vector<Slot> old(4 * slots.size());
  old.swap(slots);
  for (const Slot& slot : old) {
    if (slot.interval == interval) slot_for(slot.index) = slot;
  }
}

std::array<Uses, 4>& word_at(uintptr_t index) {
  if (3 * words.size() > slots.size()) grow_slots();
  Slot& slot = slot_for(index);
  if (slot.interval == interval) return words[slot.word];
  slot = {index, interval, uint32_t(words.size())};
  return words.emplace_back();
}

[[gnu::noinline]] void race(Mark earlier, const char* does, const char* did, const char* place) {
  abandon("a data race at " + std::string(place) + ": thread " + std::to_string(actor.thread) + " " +
          does + " what thread " + std::to_string(thread_of(earlier)) + " " + did +
          ", with no barrier between them");
}

void require_order(Mark earlier, const char* does, const char* did, const char* place) {
  if (unordered(earlier)) race(earlier, does, did, place);
}

template <typename Visit>
void each_byte(const char* address, size_t bytes, Visit visit) {
  for (uintptr_t at = uintptr_t(address), end = at + bytes; at < end;) {
    auto& word = word_at(at / 4);
    do visit(word[at % 4]);
    while (++at < end && at % 4);
  }
}

// A write is judged after it is done, since one that changes nothing harms no other thread.
struct {
  const char* address = nullptr;
  const char* place;
  size_t bytes;
  std::vector<char> before;
} pending;

}  // namespace

void finish_write() {
  const char* address = pending.address;
  if (!address) return;
  pending.address = nullptr;
  const bool changed = std::memcmp(address, pending.before.data(), pending.bytes);
  each_byte(address, pending.bytes, [&](Uses& uses) {
    if (changed) {
      require_order(uses.writer, "writes", "wrote", pending.place);
      require_order(uses.atomic, "writes", "changed atomically", pending.place);
      for (Mark reader : uses.readers) require_order(reader, "writes", "read", pending.place);
      uses.writer = own_mark();
    } else if (unordered(uses.writer)) {
      uses.writer = kSeveral;
    }
  });
}

void pass_barrier() { ++interval, words.clear(); }

// Each block finds its shared memory spoiled, so nothing is left from an earlier one.
void begin_block(size_t dynamic_bytes) {
  shared_regions.assign(1, {dynamic_memory + kSharedFence, dynamic_bytes});
  std::memset(dynamic_shared(), kPoison, dynamic_bytes);
  recent.clear();
  segments.clear();
  pending.address = nullptr;
  pass_barrier();
}

void shared(const void* address, size_t bytes) {
  size_t total = bytes;
  for (const Region& region : shared_regions) {
    if (region.start == address) return;
    total += region.bytes;
  }
  if (total > kSharedBytes) abandon(std::to_string(total) + " bytes of shared memory");
  shared_regions.push_back({static_cast<const char*>(address), bytes});
  std::memset(const_cast<void*>(address), kPoison, bytes);
}

void* dynamic_shared() { return dynamic_memory + kSharedFence; }

void atomic(const void* address, size_t bytes) {
  if (bytes == 8 && memory_at(static_cast<const char*>(address), bytes) == Memory::shared) {
    abandon("a 64-bit atomic on shared memory, which the device lacks");
  }
}

// It returns the address to use.
extern "C" const char* emu_access(const char* address, size_t bytes, size_t alignment, int access,
                                  const char* place) {
  if (!actor.stack || uintptr_t(address) - uintptr_t(actor.stack) < kStackBytes || !bytes) {
    return address;
  }
  finish_write();
  // An atomic on 8 or 16 bits swaps a whole word, which may end past the tensor.
  const Memory memory = memory_at(address, access == kAtomic ? 1 : bytes);
  if (memory == Memory::none || memory == Memory::beside_shared) {
    // An NPU would not notice, so a mutant goes on, and only a wrong result can give it away.
    alignas(64) static char junk[kStackBytes];
    if (mutating() && bytes <= sizeof junk) return static_cast<char*>(std::memset(junk, kPoison, bytes));
    abandon(std::string(access == kRead ? "a read" : "a write") + " out of bounds at " + place +
            (memory == Memory::none ? ", outside every tensor" : ", beside shared memory"));
  }
  if (memory == Memory::constant || mutating()) return address;
  if (uintptr_t(address) & (alignment - 1)) {
    abandon(std::string(access == kRead ? "a read" : "a write") + " at " + place +
            " is not aligned to " + std::to_string(alignment) + " bytes");
  }
  if (access == kWrite) {
    pending.address = address, pending.place = place, pending.bytes = bytes;
    if (pending.before.size() < bytes) pending.before.resize(bytes);
    std::memcpy(pending.before.data(), address, bytes);
    return address;
  }
  each_byte(address, bytes, [&](Uses& uses) {
    require_order(uses.writer, access == kRead ? "reads" : "atomically changes", "wrote", place);
    const bool second = uses.readers[0] && thread_of(uses.readers[0]) != actor.thread;
    (access == kAtomic ? uses.atomic : uses.readers[second]) = own_mark();
  });
  return address;
}

}  // namespace emu
