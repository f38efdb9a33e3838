// An op on torch's stable ABI: the scaled step from each value to the next.
#include <cuda_runtime.h>
#include <torch/csrc/stable/accelerator.h>
#include <torch/csrc/stable/c/shim.h>
#include <torch/csrc/stable/library.h>
#include <torch/csrc/stable/ops.h>
#include <torch/csrc/stable/tensor.h>
#include <torch/headeronly/core/ScalarType.h>

namespace steady {

using torch::stable::Tensor;

__global__ void steps_kernel(const float* x, float* steps, int count, float scale) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) steps[at] = scale * (x[(at + 1) % count] - x[at]);
}

Tensor steps_cuda(const Tensor& given, double scale) {
  STD_TORCH_CHECK(given.device().type() == torch::headeronly::DeviceType::CUDA);
  STD_TORCH_CHECK(given.is_cuda() && given.device().is_cuda());
  STD_TORCH_CHECK(given.scalar_type() == torch::headeronly::ScalarType::Float);
  const Tensor x = torch::stable::contiguous(given);
  Tensor steps = torch::stable::empty_like(x);
  void* stream = nullptr;
  TORCH_ERROR_CODE_CHECK(aoti_torch_get_current_cuda_stream(x.get_device_index(), &stream));
  steps_kernel<<<(x.numel() + 63) / 64, 64, 0, static_cast<cudaStream_t>(stream)>>>(
      x.const_data_ptr<float>(), steps.mutable_data_ptr<float>(), x.numel(), scale);
  return steps;
}

STABLE_TORCH_LIBRARY_IMPL(steady, CUDA, m) { m.impl("steps", TORCH_BOX(&steps_cuda)); }

}  // namespace steady
