// The keywords and built-in variables of Ascend C SIMT, for compilers other than bisheng.
// Under clang's CUDA mode they mark each side. Otherwise they run on the emulator.
#ifndef EMU_LANGUAGE_H
#define EMU_LANGUAGE_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

// torch's headers must not think that they have CUDA.
#ifdef __CUDA__
#undef __CUDA__
#define EMU_CHECK_ONLY
#ifdef __CUDA_ARCH__
#undef __CUDA_ARCH__
#define __NPU_ARCH__ 3510
#endif
#define __host__ __attribute__((host))
#define __aicore__ __attribute__((device))
#define __device__ __aicore__  // for clang's and torch's headers. The lint refuses it in a port.
#define __global__ __attribute__((global))
#define __ubuf__ __attribute__((shared))
#define __launch_bounds__(threads) __attribute__((launch_bounds(threads)))
#else
#define __NPU_ARCH__ 3510
#define __host__
#define __aicore__
#define __global__
#define __launch_bounds__(threads)
#endif
#define __gm__

// It has no default constructor on Ascend.
struct dim3 {
  unsigned x, y, z;
  __host__ __aicore__ constexpr dim3(unsigned x, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
};

#pragma GCC visibility push(default)
extern __aicore__ dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int32_t warpSize = 32;

#pragma GCC visibility pop

#ifdef EMU_CHECK_ONLY
// clang turns `<<<...>>>` into a call of one of these.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, void* = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void* = nullptr);
#endif

#endif
