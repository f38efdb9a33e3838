#pragma once

#include <cstdint>
#include <string_view>

#include "paddle/phi/core/generator.h"

#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP)
#include "paddle/phi/backends/gpu/gpu_info.h"
#endif

namespace at {

inline int _PD_CountGPUs() {
#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP)
  return phi::backends::gpu::GetGPUDeviceCount();
#else
  return 0;
#endif
}

class Context {
 public:
  static bool hasCUDA() { return _PD_CountGPUs() > 0; }
  bool deterministicAlgorithms() const { return false; }
  static void alertNotDeterministic(std::string_view) {}
};

inline Context& globalContext() {
  static Context context;
  return context;
}

inline bool hasCUDA() { return Context::hasCUDA(); }

// Seeds the generators that `paddle.seed` does.
inline void manual_seed(uint64_t seed) {
  phi::DefaultCPUGenerator()->SetCurrentSeed(seed);
  for (int gpu = 0; gpu < _PD_CountGPUs(); ++gpu) phi::DefaultCUDAGenerator(gpu)->SetCurrentSeed(seed);
}

}  // namespace at
