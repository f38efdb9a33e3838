// What a ported extension includes: the parts of torch that extensions use, and the counterparts of
// the CUDA calls that PyTorch's own kernels do not make.
#pragma once

#define AT_PER_OPERATOR_HEADERS

#include <Python.h>
#include <ATen/core/op_registration/op_registration.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <torch/autograd.h>
#include <torch/csrc/utils/pybind.h>
#include <torch/types.h>

#include "simt.h"

namespace simt {

// A pair of 16-bit floats. Each half is computed by itself.
template <typename T>
struct alignas(2 * sizeof(T)) Two {
  T x, y;
};

#define SIMT_OPERATOR(op)                                                   \
  template <typename T>                                                     \
  SIMT_HOST_DEVICE inline Two<T> operator op(Two<T> a, Two<T> b) {          \
    return {a.x op b.x, a.y op b.y};                                        \
  }                                                                         \
  template <typename T>                                                     \
  SIMT_HOST_DEVICE inline Two<T>& operator op##=(Two<T>& a, Two<T> b) {     \
    return a = a op b;                                                      \
  }
SIMT_OPERATOR(+)
SIMT_OPERATOR(-)
SIMT_OPERATOR(*)
SIMT_OPERATOR(/)
#undef SIMT_OPERATOR

#define SIMT_NAMED(name, op)                        \
  template <typename A, typename B>                 \
  SIMT_HOST_DEVICE inline auto name(A a, B b) {     \
    return a op b;                                  \
  }
SIMT_NAMED(sum, +)
SIMT_NAMED(difference, -)
SIMT_NAMED(product, *)
#undef SIMT_NAMED

SIMT_HOST_DEVICE inline float to_float(float value) { return value; }

template <typename T>
SIMT_HOST_DEVICE inline float2 to_float(Two<T> pair) {
  return {float(pair.x), float(pair.y)};
}

template <typename T>
SIMT_HOST_DEVICE inline T from_float(float value) {
  return T(value);
}

template <typename T>
SIMT_HOST_DEVICE inline Two<T> from_float(float2 pair) {
  return {T(pair.x), T(pair.y)};
}

// A double literal that a float holds exactly, in one operation on a float whose result is stored
// as a float. Rounding that result to double first never changes it. Beside any other type, the
// literal stays a double.
template <typename Result, typename Operand>
SIMT_HOST_DEVICE constexpr auto literal(float value) {
  using R = std::decay_t<Result>;
  using O = std::decay_t<Operand>;
  constexpr bool floats =
      (is_narrow<R> || std::is_same_v<R, float>) && (is_narrow<O> || std::is_same_v<O, float>);
  return std::conditional_t<floats, float, typename Widened<O>::type>(value);
}

#define SIMT_FUNCTOR(Name, result)                                   \
  struct Name {                                                      \
    template <typename T>                                            \
    SIMT_HOST_DEVICE T operator()(const T& a, const T& b) const {    \
      return result;                                                 \
    }                                                                \
  };
SIMT_FUNCTOR(Sum, a + b)
SIMT_FUNCTOR(Max, stl::max(a, b))
SIMT_FUNCTOR(Min, stl::min(a, b))
#undef SIMT_FUNCTOR

// As in CUB, every thread of the block makes the call, only the first gets the result, and a
// barrier must stand between two uses of one `TempStorage`.
template <typename T, int Threads>
class BlockReduce {
 public:
  struct TempStorage {
    T values[Threads];
  };

  __aicore__ explicit BlockReduce(TempStorage& storage) : values_(storage.values) {}

  template <typename Combine>
  __aicore__ T Reduce(T value, Combine combine, int valid = Threads) {
    const int thread = threadIdx.x;
    for (int step = 1; step < valid; step *= 2) {
      const int place = thread % (2 * step);
      if (place == step) values_[thread] = value;
      asc_syncthreads();
      if (place == 0 && thread + step < valid) value = combine(value, values_[thread + step]);
    }
    return value;
  }

  __aicore__ T Sum(T value, int valid = Threads) { return Reduce(value, simt::Sum(), valid); }

 private:
  T* values_;
};

namespace stl {

// With the two traits below, this lets `auto [a, b] = tuple` work.
template <size_t I, typename... T>
SIMT_HOST_DEVICE constexpr auto&& get(tuple<T...>&& values) {
  return stl::move(get<I>(values));
}

}  // namespace stl

constexpr aclError success = 0;

inline const char* error_text(aclError error) {
  thread_local std::string text;
  return (text = "ACL error " + std::to_string(error)).c_str();
}

inline aclError set_device(c10::DeviceIndex device) {
  c10::impl::VirtualGuardImpl(at::kPrivateUse1).setDevice({at::kPrivateUse1, device});
  return success;
}

inline aclError get_device(int* device) {
  *device = current_device();
  return success;
}

inline aclError get_properties(DeviceProperties* properties, c10::DeviceIndex device) {
  *properties = *device_properties(device);
  return success;
}

// It takes a tensor or a device of torch's stable ABI.
template <typename T>
auto on_npu(const T& device) -> decltype(device.index() == 0) {
  return device.type() == c10::DeviceType::PrivateUse1;
}
template <typename T>
auto on_npu(const T& tensor) -> decltype(tensor.numel() == 0) {
  return on_npu(tensor.device());
}

inline aclError get_stream(c10::DeviceIndex device, void** stream) {
  *stream = current_stream(device).stream();
  return success;
}

// Like CUDA's, it also takes a device's index.
struct DeviceGuard : c10::DeviceGuard {
  explicit DeviceGuard(c10::Device device) : c10::DeviceGuard(device) {}
  explicit DeviceGuard(c10::DeviceIndex device) : c10::DeviceGuard({at::kPrivateUse1, device}) {}
};

// CUDA must be asked for more than 48 KiB of shared memory. Here `Launch` checks each launch.
struct DynamicShared {};
template <typename Kernel>
aclError allow_shared(Kernel, DynamicShared, size_t) {
  return success;
}

inline aclError synchronize(aclrtStream stream = current_stream()) {
  return aclrtSynchronizeStream(stream);
}

inline aclError set_bytes(void* to, int value, size_t bytes, aclrtStream on = current_stream()) {
  return memset_async(to, value, bytes, on);
}

// The copy waits for the stream, also where CUDA's would not.
inline aclError copy_bytes(void* to, const void* from, size_t bytes, aclrtMemcpyKind kind,
                           aclrtStream on = current_stream()) {
  const aclError error = synchronize(on);
  return error != success || !bytes ? error : aclrtMemcpy(to, bytes, from, bytes, kind);
}

// The memory is torch's, which hands it out again only in the order of the stream.
struct Allocations {
  std::mutex lock;
  std::unordered_map<const void*, c10::DataPtr> held;
};

inline Allocations& allocations() {
  static auto* all = new Allocations;
  return *all;
}

template <typename T>
aclError allocate(T** address, size_t bytes) {
  c10::DataPtr data = allocator()->allocate(bytes);
  *address = static_cast<T*>(data.get());
  const std::lock_guard guard(allocations().lock);
  allocations().held[*address] = std::move(data);
  return success;
}

inline aclError release(const void* address) {
  const std::lock_guard guard(allocations().lock);
  allocations().held.erase(address);
  return success;
}

[[noreturn]] inline void refuse_cpu(const char* name) {
  TORCH_CHECK_NOT_IMPLEMENTED(false, name, " is not a part of the port. Move the tensors to the NPU.");
}

}  // namespace simt
