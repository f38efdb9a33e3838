// Streams, device properties and launches.
#pragma once

// One launch may have this many blocks in all.
#ifndef SIMT_MAX_BLOCKS
#define SIMT_MAX_BLOCKS 65535
#endif

#define SIMT_CHECK(call)                                                    \
  do {                                                                      \
    const aclError simt_error = (call);                                     \
    TORCH_CHECK(simt_error == 0, #call " failed with code ", simt_error);   \
  } while (false)
#define SIMT_LAUNCH_CHECK() SIMT_CHECK(simt::last_error())

// What was `at::cuda`. Sources name it even where nothing of it is migrated.
namespace at::ascend::detail {}

namespace simt {

constexpr size_t max_shared_bytes = 216 * 1024;

// In npu_stream.asc.
aclrtStream drained_stream(c10::DeviceIndex device);
c10::DeviceIndex current_device();

struct Stream {
  c10::DeviceIndex device;

  aclrtStream stream() const { return drained_stream(device); }
  operator aclrtStream() const { return stream(); }
};

inline Stream current_stream(c10::DeviceIndex device = -1) { return {device}; }

inline aclError last_error() { return aclrtGetLastError(ACL_RT_THREAD_LEVEL); }

inline aclError memset_async(void* address, int value, size_t bytes, aclrtStream stream) {
  return aclrtMemsetAsync(address, bytes, value, bytes, stream);
}

inline c10::Allocator* allocator() { return c10::GetAllocator(at::kPrivateUse1); }

// The fields that PyTorch's launch code reads.
struct DeviceProperties {
  int multiProcessorCount = 0;
  int warpSize = 32;
  // More needs a launch bound, which most kernels lack.
  int maxThreadsPerBlock = 1024;
  int maxThreadsPerMultiProcessor = 2048;
  int maxThreadsDim[3] = {1024, 1024, 64};
  // These two are CUDA's, so that the same branches are taken. `Launch` splits a larger grid.
  int maxGridSize[3] = {2147483647, 65535, 65535};
  size_t sharedMemPerBlock = 48 * 1024;
  // The SDK gives each of 2,048 threads 16 registers.
  int regsPerMultiprocessor = 2048 * 16;
  int maxBlocksPerMultiProcessor = 32;
};

inline DeviceProperties* device_properties(c10::DeviceIndex device = current_device()) {
  thread_local std::unordered_map<int, DeviceProperties> known;
  DeviceProperties& properties = known[device];
  if (properties.multiProcessorCount == 0) {
    int64_t cores = 0;
    SIMT_CHECK(aclrtGetDeviceInfo(device, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores));
    properties.multiProcessorCount = cores;
  }
  return &properties;
}

// CUDA also counts a kernel's registers, which only bisheng knows. Callers size their grids by
// this, so another answer changes the speed alone.
template <typename Kernel>
aclError max_active_blocks(int* blocks, Kernel, int threads, size_t shared) {
  const size_t by_threads = device_properties()->maxThreadsPerMultiProcessor / threads;
  *blocks = std::max<size_t>(1, shared ? std::min(by_threads, max_shared_bytes / shared) : by_threads);
  return 0;
}

template <typename Kernel>
aclError max_potential_block_size(int* grid, int* block, Kernel kernel, size_t shared = 0,
                                  int most_threads = 0) {
  *block = most_threads ? most_threads : device_properties()->maxThreadsPerBlock;
  max_active_blocks(grid, kernel, *block, shared);
  *grid *= device_properties()->multiProcessorCount;
  return 0;
}

constexpr int warp_size() { return 32; }

// Where one launch lies in the whole grid. Kernels ask it in the place of blockIdx and gridDim.
struct Slice {
  uint32_t first[3];
  uint32_t whole[3];

  struct Index {
    uint32_t x, y, z;
  };
  __aicore__ Index block() const {
    return {first[0] + blockIdx.x, first[1] + blockIdx.y, first[2] + blockIdx.z};
  }
  __aicore__ Index grid() const { return {whole[0], whole[1], whole[2]}; }
};

// A kernel calls a functor through this. One that asks for its block takes the slice first.
template <typename Functor, typename... Arguments>
__aicore__ inline auto call_in(Slice slice, Functor& functor, Arguments&&... arguments)
    -> decltype(functor(slice, stl::forward<Arguments>(arguments)...)) {
  return functor(slice, stl::forward<Arguments>(arguments)...);
}

template <typename Functor, typename... Arguments>
__aicore__ inline auto call_in(Slice, Functor& functor, Arguments&&... arguments)
    -> decltype(functor(stl::forward<Arguments>(arguments)...)) {
  return functor(stl::forward<Arguments>(arguments)...);
}

// A kernel's arguments must be plain old data. This carries the bytes of a lambda, or of a class
// with constructors, which is also how CUDA passes them.
template <typename T>
struct Pod {
  alignas(T) unsigned char bytes[sizeof(T)];

  Pod() = default;
  Pod(const T& value) { std::memcpy(bytes, static_cast<const void*>(&value), sizeof(T)); }
  template <typename Other, typename = std::enable_if_t<std::is_convertible_v<Other, T>>>
  Pod(Pod<Other> other) : Pod(static_cast<T>(other.get())) {}

  SIMT_HOST_DEVICE T& get() { return *reinterpret_cast<T*>(bytes); }
};

template <typename T>
Pod<T> pod(T value) {
  return Pod<T>(value);
}

// The launches that cover a grid: one, unless it has more than SIMT_MAX_BLOCKS blocks.
//
//   for (simt::Launch launch(grid, block, bytes, stream); launch.next();)
//     kernel<<<launch.grid, launch.block, launch.bytes, launch.stream>>>(launch.slice, ...);
struct Launch {
  dim3 grid{1}, block;
  size_t bytes;
  aclrtStream stream;
  Slice slice;

  Launch(dim3 whole, dim3 threads, size_t shared = 0, aclrtStream on = current_stream())
      : block(threads), bytes(shared), stream(on), slice{{0, 0, 0}, {whole.x, whole.y, whole.z}} {
    TORCH_CHECK(whole.x && whole.y && whole.z, "a launch needs at least one block");
    TORCH_CHECK(bytes <= max_shared_bytes, "this launch asks for ", bytes,
                " bytes of shared memory, and the device has ", max_shared_bytes);
    uint32_t room = SIMT_MAX_BLOCKS;
    for (int axis = 0; axis < 3; ++axis) {
      step_[axis] = std::min(slice.whole[axis], room);
      room /= step_[axis];
    }
  }

  bool next() {
    for (int axis = 0; started_; ++axis) {
      if (axis == 3) return false;
      if (left(axis) > step_[axis]) {
        slice.first[axis] += step_[axis];
        break;
      }
      slice.first[axis] = 0;
    }
    grid = dim3(extent(0), extent(1), extent(2));
    return started_ = true;
  }

 private:
  uint32_t left(int axis) const { return slice.whole[axis] - slice.first[axis]; }
  uint32_t extent(int axis) const { return std::min(step_[axis], left(axis)); }

  uint32_t step_[3];
  bool started_ = false;
};

// torch no longer has named tensors.
struct NoNames {
  void reset() {}
};
template <typename... Arguments>
NoNames no_names(const Arguments&...) {
  return {};
}

// at::native::copy_ knows only PyTorch's own devices, so this goes through the dispatcher.
inline at::Tensor& copy_(at::Tensor& to, const at::Tensor& from, bool non_blocking = false) {
  return to.copy_(from, non_blocking);
}

}  // namespace simt
