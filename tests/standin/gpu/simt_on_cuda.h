// The parts of Ascend C SIMT and ACL that ports use, on top of CUDA.
#pragma once

#include <assert.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>

#ifdef __CUDA_ARCH__
#define __NPU_ARCH__ 3510
#endif
#define __aicore__ __device__
#define __ubuf__ __shared__
#define __gm__
using bfloat16_t = __nv_bfloat16;

__device__ inline void asc_syncthreads() { __syncthreads(); }
__device__ inline void asc_threadfence() { __threadfence(); }
__device__ inline void asc_threadfence_block() { __threadfence_block(); }

// On Ascend, a warp call is made by the lanes that are active.
#define SHUFFLE(name, T, Lane)                                          \
  __device__ inline T asc_##name(T value, Lane lane, int width = 32) {  \
    return __##name##_sync(__activemask(), value, lane, width);         \
  }
#define SHUFFLES(T) \
  SHUFFLE(shfl, T, int) SHUFFLE(shfl_up, T, unsigned) SHUFFLE(shfl_down, T, unsigned) SHUFFLE(shfl_xor, T, int)
SHUFFLES(int32_t) SHUFFLES(uint32_t) SHUFFLES(int64_t) SHUFFLES(uint64_t)
SHUFFLES(float) SHUFFLES(half) SHUFFLES(bfloat16_t)
#undef SHUFFLES
#undef SHUFFLE
__device__ inline uint32_t asc_activemask() { return __activemask(); }
__device__ inline uint32_t asc_ballot(int vote) { return __ballot_sync(__activemask(), vote); }
__device__ inline int asc_any(int vote) { return __any_sync(__activemask(), vote); }
__device__ inline int asc_all(int vote) { return __all_sync(__activemask(), vote); }
__device__ inline int asc_reduce_add(int value) { return __reduce_add_sync(__activemask(), value); }
__device__ inline int asc_reduce_max(int value) { return __reduce_max_sync(__activemask(), value); }
__device__ inline int asc_reduce_min(int value) { return __reduce_min_sync(__activemask(), value); }

// CUDA spells its 64-bit integers `long long`, and has a signed form only where the sign matters.
template <typename T, typename Signed> struct CudaWord { using type = T; };
template <typename Signed> struct CudaWord<int64_t, Signed> { using type = Signed; };
template <typename Signed> struct CudaWord<uint64_t, Signed> { using type = unsigned long long; };
#define ATOMIC(name, cuda, Signed)                                            \
  template <typename T, typename... Given>                                    \
  __device__ T asc_atomic_##name(T* address, Given... given) {                \
    using Word = typename CudaWord<T, Signed>::type;                          \
    return atomic##cuda(reinterpret_cast<Word*>(address), Word(T(given))...); \
  }
ATOMIC(add, Add, unsigned long long) ATOMIC(sub, Sub, unsigned long long)
ATOMIC(exch, Exch, unsigned long long) ATOMIC(cas, CAS, unsigned long long)
ATOMIC(inc, Inc, unsigned long long) ATOMIC(dec, Dec, unsigned long long)
ATOMIC(max, Max, long long) ATOMIC(min, Min, long long)
ATOMIC(and, And, long long) ATOMIC(or, Or, long long) ATOMIC(xor, Xor, long long)
#undef ATOMIC

using aclrtStream = cudaStream_t;
using aclError = int;
enum { ACL_RT_THREAD_LEVEL, ACL_DEV_ATTR_VECTOR_CORE_NUM };
enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
};
inline aclError aclrtSynchronizeStream(aclrtStream) { return cudaDeviceSynchronize(); }
inline aclError aclrtGetLastError(int) { return cudaDeviceSynchronize(), cudaGetLastError(); }
inline aclError aclrtMemsetAsync(void* address, size_t, int value, size_t bytes, aclrtStream) {
  return cudaMemset(address, value, bytes), aclrtGetLastError(0);
}
inline aclError aclrtMemcpy(void* to, size_t, const void* from, size_t bytes, aclrtMemcpyKind) {
  return cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
}
inline aclError aclrtGetDeviceInfo(uint32_t, int, int64_t* cores) {
  int count = 0;
  const aclError error = cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  return *cores = count, error;
}
