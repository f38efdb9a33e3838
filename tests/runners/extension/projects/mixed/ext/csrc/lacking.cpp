#include <ATen/LegacyVmapMode.h>
#include <torch/extension.h>

torch::Tensor packed(const torch::Tensor& x) { return at::fbgemm_pack_quantized_matrix(x); }

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("packed", packed); }
