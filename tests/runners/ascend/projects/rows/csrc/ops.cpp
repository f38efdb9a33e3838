#include <torch/library.h>

#include "sums.h"

at::Tensor row_sums(const at::Tensor& x, double scale) {
  TORCH_CHECK(x.dim() == 2, "row_sums takes a matrix");
#ifdef WITH_CUDA
  if (x.is_cuda()) return sums_cuda(x.contiguous(), scale);
#endif
  return sums_cpu(x, scale);
}

int64_t version() { return 1; }

TORCH_LIBRARY(rows, m) {
  m.def("row_sums(Tensor x, float scale) -> Tensor");
  m.def("version", &version);
}

TORCH_LIBRARY_IMPL(rows, CPU, m) { m.impl("row_sums", &row_sums); }

#ifdef WITH_CUDA
TORCH_LIBRARY_IMPL(rows, CUDA, m) { m.impl("row_sums", &row_sums); }
#endif
