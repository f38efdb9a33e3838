#include <cuda_runtime.h>
#include <torch/extension.h>

#define cudaChecked(call) TORCH_CHECK((call) == cudaSuccess, cudaGetErrorString(cudaGetLastError()))

__global__ void reverse_kernel(float* out, const float* x, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = x[count - 1 - i];
}

// This one is wrong on purpose: it rotates each block by itself.
__global__ void rotate_kernel(float* out, const float* x, int count) {
  const int first = blockIdx.x * blockDim.x, size = min(count - first, (int)blockDim.x);
  if (threadIdx.x < size) out[first + (threadIdx.x + 1) % size] = x[first + threadIdx.x];
}

void reverse_out(torch::Tensor out, torch::Tensor x) {
  TORCH_CHECK(x.type().is_cuda() && out.numel() == x.numel());
  const size_t bytes = x.numel() * sizeof(float);
  float* copy;
  cudaChecked(cudaMalloc(&copy, bytes));
  cudaChecked(cudaMemcpy(copy, x.data_ptr<float>(), bytes, cudaMemcpyDeviceToDevice));
  reverse_kernel<<<(x.numel() + 127) / 128, 128>>>(out.data_ptr<float>(), copy, x.numel());
  cudaChecked(cudaDeviceSynchronize());
  cudaFree(copy);
}

torch::Tensor rotated(torch::Tensor x) {
  auto out = torch::empty_like(x);
  rotate_kernel<<<(x.numel() + 127) / 128, 128>>>(
      out.data_ptr<float>(), x.data_ptr<float>(), x.numel());
  return out;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("reverse_out", &reverse_out, "Reverse a vector.", py::arg("out"), py::arg("x"));
  m.def("rotate", &rotated);
}
