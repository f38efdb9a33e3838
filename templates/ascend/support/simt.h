// What every ported source includes: torch, Ascend C SIMT, and the counterparts of CUDA's helpers.
#ifndef SIMT_H
#define SIMT_H

// Not <ATen/ATen.h>: it declares every op's native function, which makes some calls ambiguous.
#define AT_PER_OPERATOR_HEADERS

#include <ATen/AccumulateType.h>
#include <ATen/Context.h>
#include <ATen/DeviceGuard.h>
#include <ATen/Dispatch.h>
#include <ATen/Functions.h>
#include <ATen/OpMathType.h>
#include <ATen/TensorOperators.h>
#include <ATen/TensorUtils.h>
#include <ATen/core/op_registration/adaption.h>
#include <ATen/detail/FunctionTraits.h>
#include <ATen/native/DispatchStub.h>
#include <ATen/native/Resize.h>
#include <ATen/native/TensorIterator.h>
#include <c10/util/BFloat16-math.h>
#include <torch/library.h>

#include "acl/acl.h"
#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_simt.h"
#include "simt_api/device_atomic_functions.h"
#include "simt_api/device_sync_functions.h"
#include "simt_api/device_warp_functions.h"
#include "utils/debug/asc_assert.h"

#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define SIMT_HOST_DEVICE __host__ __aicore__
#define SIMT_ASSERT(condition) \
  { assert(condition); }

// Each of these needs those above it.
#include "scalars_compat.h"
#include "stl_compat.h"
#include "accurate_compat.h"
#include "math_compat.h"
#include "dispatch_compat.h"
#include "runtime_compat.h"
#include "atomic_compat.h"
#include "accessor_compat.h"
#include "casts_compat.h"
#include "loops_compat.h"
#include "block_compat.h"
#include "scan_compat.h"
#include "sort_compat.h"

#endif
