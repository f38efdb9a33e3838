#include <torch/extension.h>

torch::Tensor cube_on_gpu(const torch::Tensor& x) { return x * x * x; }
