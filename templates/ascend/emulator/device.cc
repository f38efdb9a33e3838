// A PrivateUse1 device in host memory, in the place of torch_npu's. Ops other than the port's
// own run on the CPU, and each is noted.
#include <ATen/EmptyTensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/resize_native.h>
#include <ATen/ops/set_native.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <sys/mman.h>
#include <torch/library.h>
#include <unistd.h>

#include <cstring>
#include <mutex>
#include <set>

#include "machine.h"

namespace {

constexpr auto kType = c10::DeviceType::PrivateUse1;
constexpr size_t kFence = 512;
// A storage of this size holds rows that lie far apart. Its gaps are left alone, and cost no memory.
constexpr size_t kFarApart = size_t(1) << 31;
using emu::kPoison;

std::set<std::string> borrowed;
std::mutex live_lock;
std::map<char*, size_t> live;
bool overrun = false;

bool fences_hold(const char* start, size_t bytes) {
  static const std::string fence(kFence, kPoison);
  return !std::memcmp(start, fence.data(), kFence) &&
         !std::memcmp(start + kFence + bytes, fence.data(), kFence);
}

// New memory is spoiled and fenced, so a missed element and a stray write both show.
struct Allocator final : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    const size_t whole = (bytes + 3 * kFence - 1) / kFence * kFence;
    char* start = static_cast<char*>(std::aligned_alloc(kFence, whole));
    TORCH_CHECK(start, "emulator: out of memory");
    if (bytes < kFarApart) {
      std::memset(start, kPoison, whole);
    } else {
      madvise(start - uintptr_t(start) % getpagesize(), whole, MADV_NOHUGEPAGE);
      std::memset(start, kPoison, kFence);
      std::memset(start + kFence + bytes, kPoison, kFence);
    }
    const std::lock_guard guard(live_lock);
    live[start] = bytes;
    return {start + kFence, start, release, c10::Device(kType, 0)};
  }

  static void release(void* start) {
    const std::lock_guard guard(live_lock);
    const auto found = live.find(static_cast<char*>(start));
    overrun |= !fences_hold(found->first, found->second);
    live.erase(found);
    std::free(start);
  }

  void copy_data(void* to, const void* from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
} allocator;

struct Hooks final : at::PrivateUse1HooksInterface {
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
};

const bool registered = [] {
  c10::SetAllocator(kType, &allocator);
  at::RegisterPrivateUse1HooksInterface(new Hooks);
  return true;
}();

const c10::DispatchKeySet keys(c10::DispatchKey::PrivateUse1);

at::Tensor empty(at::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<at::Layout>,
                 std::optional<at::Device>, std::optional<bool>, std::optional<at::MemoryFormat> format) {
  return at::detail::empty_generic(sizes, &allocator, keys, c10::dtype_or_default(type), format);
}

at::Tensor empty_strided(at::IntArrayRef sizes, at::IntArrayRef strides,
                         std::optional<at::ScalarType> type, std::optional<at::Layout>,
                         std::optional<at::Device>, std::optional<bool>) {
  return at::detail::empty_strided_generic(sizes, strides, &allocator, keys,
                                           c10::dtype_or_default(type));
}

at::Tensor on_cpu(const at::Tensor& tensor) {
  if (tensor.is_cpu()) return tensor;
  return at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(),
                       tensor.options().device(at::kCPU));
}

at::Tensor& copy_(at::Tensor& to, const at::Tensor& from, bool) {
  on_cpu(to).copy_(on_cpu(from));
  return to;
}

at::Tensor copy_and_resize(const at::Tensor& from, const at::Tensor& to) {
  if (to.sizes() != from.sizes()) to.resize_(from.sizes());
  return to.copy_(from);
}

at::Scalar scalar_of(const at::Tensor& tensor) { return on_cpu(tensor).item(); }

void borrow(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  borrowed.insert(op.schema().name());
  at::native::cpu_fallback(op, stack, /*error_on_views=*/true);
}

}  // namespace

emu::Region emu::storage_before(const char* address) {
  const std::lock_guard guard(live_lock);
  auto found = live.upper_bound(const_cast<char*>(address));
  if (found == live.begin()) return {};
  --found;
  return {found->first + kFence, found->second};
}

C10_REGISTER_GUARD_IMPL(PrivateUse1, c10::impl::NoOpDeviceGuardImpl<kType>);

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("empty.memory_format", empty);
  m.impl("empty_strided", empty_strided);
  m.impl("copy_", copy_);
  m.impl("_copy_from_and_resize", copy_and_resize);
  m.impl("_local_scalar_dense", scalar_of);
  m.impl("resize_", at::native::resize_);
  m.impl("as_strided", at::native::as_strided_tensorimpl);
  m.impl("_reshape_alias", at::native::_reshape_alias);
  m.impl("view", at::native::view);
  m.impl("unfold", at::native::unfold);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, m) {
  m.fallback(torch::CppFunction::makeFromBoxedFunction<&borrow>());
}

// Whether anything was written outside a tensor's storage since the last call.
extern "C" bool emu_take_overrun() {
  const std::lock_guard guard(live_lock);
  for (const auto& [start, bytes] : live) overrun |= !fences_hold(start, bytes);
  return std::exchange(overrun, false);
}

// A line for each op that ran on the CPU since the last call.
extern "C" const char* emu_take_borrowed() {
  static std::string lines;
  lines.clear();
  for (const auto& name : std::exchange(borrowed, {})) lines += name + '\n';
  return lines.c_str();
}
