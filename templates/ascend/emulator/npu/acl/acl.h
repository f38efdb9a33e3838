// What the emulator has of ACL. The host check uses torch-npu's own header.
#pragma once

#include <stddef.h>
#include <stdint.h>

using aclrtStream = void*;
using aclError = int;
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
};
enum aclrtDevAttr { ACL_DEV_ATTR_VECTOR_CORE_NUM };

inline aclError aclrtGetLastError(aclrtLastErrLevel) { return 0; }

inline aclError aclrtMemsetAsync(void* address, size_t, int32_t value, size_t bytes, aclrtStream) {
  __builtin_memset(address, value, bytes);
  return 0;
}

inline aclError aclrtMemcpy(void* to, size_t, const void* from, size_t bytes, aclrtMemcpyKind) {
  __builtin_memmove(to, from, bytes);
  return 0;
}

inline aclError aclrtSynchronizeStream(aclrtStream) { return 0; }

inline aclError aclrtGetDeviceInfo(uint32_t, aclrtDevAttr, int64_t* cores) {
  *cores = 2;  // few, so that a grid-stride loop goes round more than once
  return 0;
}
