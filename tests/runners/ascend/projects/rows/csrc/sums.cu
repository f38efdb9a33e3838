// This notice must stay in the port.
#include <ATen/cuda/CUDAContext.h>

#include "sums.h"

template <typename scalar_t>
__global__ void sums_kernel(const scalar_t* x, scalar_t* out, int width, float scale) {
  __shared__ float parts[LANES];
  float sum = 0;
  for (int i = threadIdx.x; i < width; i += LANES) sum += float(x[blockIdx.x * width + i]);
  parts[threadIdx.x] = sum;
  for (int half = LANES / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) parts[threadIdx.x] += parts[threadIdx.x + half];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = parts[0] * scale;
}

at::Tensor sums_cuda(const at::Tensor& x, double scale) {
  auto out = at::empty({x.size(0)}, x.options());
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.type(), "row_sums", ([&] {
    sums_kernel<scalar_t><<<x.size(0), LANES, 0, at::cuda::getCurrentCUDAStream()>>>(
        x.data<scalar_t>(), out.data<scalar_t>(), x.size(1), scale);
  }));
  return out;
}
