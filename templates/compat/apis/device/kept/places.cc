#include <ATen/AccumulateType.h>

CASE(ConvertsToAndFromAPlace) {
  SHOW(at::Device(phi::CPUPlace())._PD_GetInner() == phi::CPUPlace());
  SHOW(at::Device(at::kCPU)._PD_GetInner() == phi::CPUPlace());
  SHOW(at::Device(phi::GPUPlace(1))._PD_GetInner() == phi::GPUPlace(1));
  SHOW(at::Device(phi::AllocationType::GPU).is_cuda());
  SHOW(at::Device(at::kCUDA).type() == phi::AllocationType::GPU);
  SHOW(at::toAccumulateType(at::kFloat, at::kCPU));
}
