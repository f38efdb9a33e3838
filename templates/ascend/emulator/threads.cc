// The SIMT emulator. Blocks run one after another, and a block's threads take turns on fibers:
// each runs until it ends, or waits at a barrier or a warp call.
#include <c10/util/BFloat16.h>
#include <c10/util/Exception.h>
#include <c10/util/Half.h>
#include <ucontext.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "language.h"
#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_simt.h"

dim3 threadIdx(0), blockIdx(0), blockDim(0), gridDim(0);

namespace emu {

uint32_t max_blocks = 65535;

namespace {

constexpr uint64_t kMaxBlocks = 65535;
constexpr unsigned kMaxThreads = 2048;
constexpr size_t kSharedBytes = 216 * 1024;
constexpr size_t kStackBytes = 64 * 1024;
// A huge number in every float format, and in every integer but the smallest.
constexpr int kPoison = 0x7b;
constexpr size_t kFence = 256;

enum class Order { forward, reverse, shuffled };
enum class State { fresh, ready, at_barrier, at_warp, done };

struct Fiber {
  ucontext_t context;
  std::unique_ptr<char[]> stack{new char[kStackBytes]};
};

struct Thread {
  dim3 index{0};
  State state;
  Fiber* fiber;
  Warp kind;
  int source;
  uint64_t given, received;
};

Order order = Order::forward;
std::mt19937 dice;
std::vector<Thread> threads;
std::vector<unsigned> turns;
std::vector<std::unique_ptr<Fiber>> fibers;
size_t turn, fibers_used;
ucontext_t scheduler;
void (*body)(void*);
void* body_context;
bool running = false;
std::string fault;

const char *kernel, *instance;
std::map<std::string, uint64_t> reached;

alignas(64) char dynamic_memory[kSharedBytes + kFence];
size_t dynamic_bytes;
std::vector<std::pair<const char*, size_t>> static_memory;

Thread& current() { return threads[turns[turn]]; }

dim3 unravel(uint64_t index, dim3 size) {
  return dim3(index % size.x, index / size.x % size.y, index / size.x / size.y);
}

void arrange(std::vector<unsigned>& indices, size_t count) {
  indices.resize(count);
  std::iota(indices.begin(), indices.end(), 0);
  if (order == Order::reverse) std::reverse(indices.begin(), indices.end());
  if (order == Order::shuffled) std::shuffle(indices.begin(), indices.end(), dice);
}

void wait(State state) {
  Thread& thread = current();
  thread.state = state;
  swapcontext(&thread.fiber->context, &scheduler);
}

[[noreturn]] void abandon(std::string why) {
  fault = std::move(why);
  setcontext(&scheduler);
  std::abort();
}

// A fiber goes on to the next fresh thread, so a kernel that never waits needs only one.
void run_fresh_threads() {
  Fiber* fiber = current().fiber;
  for (;; ++turn) {
    current().fiber = fiber;
    threadIdx = current().index;
    body(body_context);
    current().state = State::done;
    if (turn + 1 == turns.size() || threads[turns[turn + 1]].state != State::fresh) return;
  }
}

void give_turn() {
  Thread& thread = current();
  if (thread.state == State::fresh) {
    if (fibers_used == fibers.size()) fibers.push_back(std::make_unique<Fiber>());
    thread.fiber = fibers[fibers_used++].get();
    getcontext(&thread.fiber->context);
    thread.fiber->context.uc_stack = {thread.fiber->stack.get(), 0, kStackBytes};
    thread.fiber->context.uc_link = &scheduler;
    makecontext(&thread.fiber->context, run_fresh_threads, 0);
  }
  threadIdx = thread.index;
  swapcontext(&scheduler, &thread.fiber->context);
}

// Only the first waiting warp in this order goes on, so warps drift apart as they do on a device.
bool release_warp() {
  const auto waiting = [](const Thread& thread) { return thread.state == State::at_warp; };
  const auto first = std::find_if(turns.begin(), turns.end(),
                                  [&](unsigned index) { return waiting(threads[index]); });
  if (first == turns.end()) return false;
  Thread* lanes = &threads[*first / warpSize * warpSize];
  const int count = std::min<size_t>(warpSize, threads.data() + threads.size() - lanes);
  uint64_t votes = 0;
  for (int i = 0; i < count; ++i) votes |= uint64_t(waiting(lanes[i]) && lanes[i].given) << i;
  for (int i = 0; i < count; ++i) {
    Thread& thread = lanes[i];
    if (!waiting(thread)) continue;
    if (thread.kind != threads[*first].kind) fault = "the lanes of a warp made different warp calls";
    const bool active = thread.source < count && waiting(lanes[thread.source]);
    thread.received = active ? lanes[thread.source].given : 0x0101010101010101 * kPoison;
    if (thread.kind == Warp::ballot) thread.received = votes;
  }
  for (int i = 0; i < count; ++i) {
    if (waiting(lanes[i])) lanes[i].state = State::ready;
  }
  return true;
}

bool release_barrier() {
  const size_t waiting = std::count_if(threads.begin(), threads.end(), [](const Thread& thread) {
    return thread.state == State::at_barrier;
  });
  if (waiting == 0) return false;
  if (waiting < threads.size()) {
    fault = c10::str("deadlock: ", waiting, " of ", threads.size(),
                     " threads wait at a barrier that the others returned before");
  }
  for (Thread& thread : threads) thread.state = State::ready;
  return true;
}

void run_block() {
  for (Thread& thread : threads) thread.state = State::fresh;
  fibers_used = 0;
  static_memory.clear();
  std::memset(dynamic_memory, kPoison, dynamic_bytes + kFence);
  do {
    for (turn = 0; turn < turns.size() && fault.empty(); ++turn) {
      if (current().state == State::fresh || current().state == State::ready) give_turn();
    }
  } while (fault.empty() && (release_warp() || release_barrier()));
  const char* fence = dynamic_memory + dynamic_bytes;
  if (std::count(fence, fence + kFence, kPoison) != kFence) {
    fault = "a write past the end of dynamic shared memory";
  }
}

}  // namespace

void Grid::run(void (*thread)(void*), void* context) const {
  const uint64_t blocks = uint64_t(grid.x) * grid.y * grid.z;
  const uint64_t count = uint64_t(block.x) * block.y * block.z;
  TORCH_CHECK(0 < blocks && blocks <= kMaxBlocks, "emulator: a launch of ", blocks, " blocks");
  TORCH_CHECK(0 < count && count <= kMaxThreads, "emulator: a block of ", count, " threads");
  TORCH_CHECK(bytes <= kSharedBytes, "emulator: ", bytes, " bytes of shared memory");
  body = thread, body_context = context, dynamic_bytes = bytes;
  gridDim = grid, blockDim = block, kernel = instance = nullptr;
  fault.clear();
  threads.resize(count);
  for (unsigned i = 0; i < count; ++i) threads[i].index = unravel(i, block);
  std::vector<unsigned> sequence;
  arrange(sequence, blocks);
  arrange(turns, count);
  running = true;
  for (size_t i = 0; i < blocks && fault.empty(); ++i) {
    blockIdx = unravel(sequence[i], grid);
    run_block();
  }
  running = false;
  if (kernel) ++reached[c10::str(kernel, '\t', instance)];
  TORCH_CHECK(fault.empty(), "emulator: in ", kernel ? kernel : "a kernel", ", ", fault);
}

void enter(const char* name, const char* spelled, unsigned bound) {
  kernel = name, instance = spelled;
  if (threads.size() > bound) {
    abandon(c10::str("a block of ", threads.size(), " threads, past its launch bound of ", bound));
  }
}

// Each block finds its shared memory spoiled, so nothing is left from an earlier one.
void shared(const void* address, size_t bytes) {
  size_t total = dynamic_bytes + bytes;
  for (const auto& [start, size] : static_memory) {
    if (start == address) return;
    total += size;
  }
  if (total > kSharedBytes) abandon(c10::str(total, " bytes of shared memory"));
  static_memory.emplace_back(static_cast<const char*>(address), bytes);
  std::memset(const_cast<void*>(address), kPoison, bytes);
}

void* dynamic_shared() { return dynamic_memory; }

void barrier() { wait(State::at_barrier); }

int lane() { return turns[turn] % warpSize; }

uint64_t exchange(Warp kind, uint64_t value, int source) {
  Thread& thread = current();
  thread.kind = kind, thread.given = value, thread.source = source;
  wait(State::at_warp);
  return thread.received;
}

void atomic(const void* address, size_t bytes) {
  if (bytes < 8) return;
  const auto within = [&](const char* start, size_t size) {
    return uintptr_t(address) - uintptr_t(start) < size;
  };
  bool in_shared = within(dynamic_memory, sizeof dynamic_memory);
  for (const auto& [start, size] : static_memory) in_shared |= within(start, size);
  if (in_shared) abandon("a 64-bit atomic on shared memory, which the device lacks");
}

void trap(const char* condition) {
  TORCH_CHECK(running, "assertion failed: ", condition);
  abandon(c10::str("assertion failed: ", condition));
}

}  // namespace emu

half __float2half(float value) { return {c10::Half(value).x}; }
float __half2float(half value) { return c10::Half(value.bits, c10::Half::from_bits()); }
bfloat16_t __float2bfloat16(float value) { return {c10::BFloat16(value).x}; }
float __bfloat162float(bfloat16_t value) { return __uint_as_float(uint32_t(value.bits) << 16); }
float rsqrtf(float x) { return 1 / std::sqrt(double(x)); }
float normcdff(float x) { return std::erfc(-x * M_SQRT1_2) / 2; }

// By bisection, which is slow and plainly right.
float erfinvf(float x) {
  if (!(std::fabs(x) < 1)) return std::fabs(x) == 1 ? x * INFINITY : NAN;
  double low = 0, high = std::fabs(x) * 6.0;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (std::erf(middle) < std::fabs(x) ? low : high) = middle;
  }
  return std::copysign(low, x);
}

extern "C" void emu_schedule(int order, unsigned seed, unsigned max_blocks) {
  emu::order = emu::Order(order);
  emu::dice.seed(seed);
  emu::max_blocks = max_blocks;
}

// A line for each kernel instance that ran since the last call: name, instance, launches.
extern "C" const char* emu_take_reached() {
  static std::string lines;
  lines.clear();
  for (const auto& [name, count] : emu::reached) lines += c10::str(name, '\t', count, '\n');
  emu::reached.clear();
  return lines.c_str();
}
