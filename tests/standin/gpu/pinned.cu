// The emulator's device keeps its tensors in host memory. These calls let a GPU reach that memory.
#include <c10/core/Device.h>

extern "C" void* __wrap_aligned_alloc(size_t, size_t bytes) {
  void* start = nullptr;
  cudaHostAlloc(&start, bytes, cudaHostAllocMapped);
  return start;
}

extern "C" void __real_free(void*);
extern "C" void __wrap_free(void* start) {
  cudaPointerAttributes found{};
  cudaPointerGetAttributes(&found, start);
  found.type == cudaMemoryTypeHost ? void(cudaFreeHost(start)) : __real_free(start);
}

namespace simt {
cudaStream_t drained_stream(c10::DeviceIndex) { return nullptr; }
c10::DeviceIndex current_device() { return 0; }
}  // namespace simt
