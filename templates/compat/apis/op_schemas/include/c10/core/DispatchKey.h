#pragma once

#include <c10/macros/Macros.h>

namespace torch {

// Kernels for other devices, for Meta and for autocast are kept, and never run.
enum class DispatchKey {
  Undefined = 0,
  CPU,
  CUDA,
  Autograd,
  AutogradCPU,
  AutogradCUDA,
  CompositeImplicitAutograd,
  CompositeExplicitAutograd,
  CompositeExplicitAutogradNonFunctional,
  BackendSelect,
  ADInplaceOrView,
  Meta,
  Autocast,
  AutocastCPU,
  AutocastCUDA,
  AutocastXPU,
  HIP,
  MPS,
  XLA,
  XPU,
  PrivateUse1,
  AutogradPrivateUse1,
  QuantizedCPU,
  QuantizedCUDA,
  SparseCPU,
  SparseCUDA,
  SparseCsrCPU,
  SparseCsrCUDA,
  // Python calls what is under `CPU`, so the code that chooses a kernel is
  // there, and the kernel for the CPU is here.
  _PD_CPUKernel,
  CatchAll = CompositeImplicitAutograd,
};

}  // namespace torch

namespace c10 {
using torch::DispatchKey;
}  // namespace c10

namespace at {

// Hints for torch.compile, which have no effect here.
enum class Tag {
  core,
  cudagraph_unsafe,
  data_dependent_output,
  dynamic_output_shape,
  flexible_layout,
  inplace_view,
  needs_contiguous_strides,
  needs_exact_strides,
  needs_fixed_stride_order,
  nondeterministic_bitwise,
  nondeterministic_seeded,
  pointwise,
  pt2_compliant_tag,
};

}  // namespace at
