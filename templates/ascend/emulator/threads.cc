// The SIMT emulator. Blocks run one after another, and a block's threads take turns on fibers:
// each runs until it ends, or waits at a barrier or a warp call.
#undef _FORTIFY_SOURCE  // its `longjmp` refuses to go to another stack

#include <c10/util/BFloat16.h>
#include <c10/util/Exception.h>
#include <c10/util/Half.h>
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "machine.h"
#include "runtime.h"
#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_simt.h"

dim3 threadIdx(0), blockIdx(0), blockDim(0), gridDim(0);

namespace emu {

uint32_t max_blocks = 65535;
Actor actor;

namespace {

constexpr uint64_t kMaxBlocks = 65535;
constexpr unsigned kMaxThreads = 2048;

enum class Order { forward, reverse, shuffled };
enum class State { fresh, ready, at_barrier, at_warp, done };

// A change of context makes a system call, so it only brings a new fiber to its start.
struct Fiber {
  jmp_buf start, paused;
  std::unique_ptr<char[]> stack{new char[kStackBytes]};
};

struct Thread {
  dim3 index{0};
  State state;
  Fiber* fiber;
  Warp kind;
  int source;
  uint64_t given, received;
  uint32_t warp_calls;
};

Order order = Order::forward;
std::mt19937 dice;
std::vector<Thread> threads;
std::vector<unsigned> turns;
std::vector<std::vector<unsigned>> turns_of_warp;
std::vector<std::unique_ptr<Fiber>> fibers;
size_t turn, fibers_used;
jmp_buf scheduler;
void (*body)(void*);
void* body_context;
std::string fault;

const char* kernel;
struct Reached {
  uint64_t launches, most_blocks;
};
std::map<std::string, Reached> reached;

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
  finish_write();
  thread.state = state;
  if (!_setjmp(thread.fiber->paused)) _longjmp(scheduler, 1);
  actor = {thread.fiber->stack.get(), turns[turn], thread.warp_calls};
}

// A fiber goes on to the next fresh thread, so a kernel that never waits needs only one.
void run_fresh_threads() {
  Fiber* fiber = current().fiber;
  for (;; ++turn) {
    current().fiber = fiber;
    threadIdx = current().index;
    body(body_context);
    finish_write();
    actor = {};
    current().state = State::done;
    if (turn + 1 == turns.size() || threads[turns[turn + 1]].state != State::fresh) return;
  }
}

void fiber_main() {
  if (_setjmp(fibers.back()->start)) run_fresh_threads();
  _longjmp(scheduler, 1);
}

void add_fiber() {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {fibers.emplace_back(new Fiber)->stack.get(), 0, kStackBytes};
  makecontext(&context, fiber_main, 0);
  if (!_setjmp(scheduler)) setcontext(&context);
}

void give_turn() {
  Thread& thread = current();
  const bool fresh = thread.state == State::fresh;
  if (!fault.empty() || !(fresh || thread.state == State::ready)) return;
  if (fresh) {
    if (fibers_used == fibers.size()) add_fiber();
    thread.fiber = fibers[fibers_used++].get();
  }
  threadIdx = thread.index;
  if (!_setjmp(scheduler)) _longjmp(fresh ? thread.fiber->start : thread.fiber->paused, 1);
  actor = {};
}

// It ends the warp call at which this thread waits.
void release_warp(unsigned first) {
  const auto waiting = [](const Thread& thread) { return thread.state == State::at_warp; };
  Thread* lanes = &threads[first / warpSize * warpSize];
  const int count = std::min<size_t>(warpSize, threads.data() + threads.size() - lanes);
  uint64_t votes = 0;
  for (int i = 0; i < count; ++i) votes |= uint64_t(waiting(lanes[i]) && lanes[i].given) << i;
  for (int i = 0; i < count; ++i) {
    Thread& thread = lanes[i];
    if (!waiting(thread)) continue;
    if (thread.kind != threads[first].kind) fault = "the lanes of a warp made different warp calls";
    const bool active = thread.source < count && waiting(lanes[thread.source]);
    thread.received = active ? lanes[thread.source].given : 0x0101010101010101 * kPoison;
    if (thread.kind == Warp::ballot) thread.received = votes;
  }
  for (int i = 0; i < count; ++i) {
    if (waiting(lanes[i])) lanes[i].state = State::ready;
    ++lanes[i].warp_calls;
  }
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
  pass_barrier();
  return true;
}

void run_block(size_t dynamic_bytes) {
  for (Thread& thread : threads) thread.state = State::fresh, thread.warp_calls = 0;
  fibers_used = 0;
  begin_block(dynamic_bytes);
  do {
    for (turn = 0; turn < turns.size(); ++turn) give_turn();
    // Only the first waiting warp in this order goes on, so warps drift apart as they do on a device.
    for (unsigned first : turns) {
      while (fault.empty() && threads[first].state == State::at_warp) {
        release_warp(first);
        for (unsigned next : turns_of_warp[first / warpSize]) turn = next, give_turn();
      }
    }
  } while (fault.empty() && release_barrier());
}

}  // namespace

void Grid::run(void (*thread)(void*), void* context) const {
  const uint64_t blocks = uint64_t(grid.x) * grid.y * grid.z;
  const uint64_t count = uint64_t(block.x) * block.y * block.z;
  TORCH_CHECK(0 < blocks && blocks <= kMaxBlocks, "emulator: a launch of ", blocks, " blocks");
  TORCH_CHECK(0 < count && count <= kMaxThreads, "emulator: a block of ", count, " threads");
  TORCH_CHECK(bytes <= kSharedBytes, "emulator: ", bytes, " bytes of shared memory");
  body = thread, body_context = context;
  gridDim = grid, blockDim = block, kernel = nullptr;
  fault.clear();
  threads.resize(count);
  for (unsigned i = 0; i < count; ++i) threads[i].index = unravel(i, block);
  std::vector<unsigned> sequence;
  arrange(sequence, blocks);
  arrange(turns, count);
  turns_of_warp.assign((count + warpSize - 1) / warpSize, {});
  for (unsigned i = 0; i < count; ++i) turns_of_warp[turns[i] / warpSize].push_back(i);
  for (size_t i = 0; i < blocks && fault.empty(); ++i) {
    blockIdx = unravel(sequence[i], grid);
    run_block(bytes);
  }
  if (kernel) {
    Reached& before = reached[kernel];
    before = {before.launches + 1, std::max(before.most_blocks, blocks)};
  }
  TORCH_CHECK(fault.empty(), "emulator: in ", kernel ? kernel : "a kernel", ", ", fault);
}

void abandon(std::string why) {
  fault = std::move(why);
  _longjmp(scheduler, 1);
}

void enter(const char* name, unsigned bound) {
  kernel = name;
  actor = {current().fiber->stack.get(), turns[turn], current().warp_calls};
  if (threads.size() > bound) {
    abandon(c10::str("a block of ", threads.size(), " threads, past its launch bound of ", bound));
  }
}

void barrier() { wait(State::at_barrier); }

int lane() { return turns[turn] % warpSize; }

uint64_t exchange(Warp kind, uint64_t value, int source) {
  Thread& thread = current();
  thread.kind = kind, thread.given = value, thread.source = source;
  wait(State::at_warp);
  return thread.received;
}

// The linker sends a port's failed `assert` here.
extern "C" void __wrap___assert_fail(const char* condition, const char*, unsigned, const char*) {
  TORCH_CHECK(actor.stack, "assertion failed: ", condition);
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

// A line for each kernel that ran since the last call: name, launches, most blocks in one.
extern "C" const char* emu_take_reached() {
  static std::string lines;
  lines.clear();
  for (const auto& [name, ran] : emu::reached) {
    lines += c10::str(name, '\t', ran.launches, '\t', ran.most_blocks, '\n');
  }
  emu::reached.clear();
  return lines.c_str();
}
