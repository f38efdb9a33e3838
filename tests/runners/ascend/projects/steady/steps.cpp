#include <torch/csrc/stable/library.h>

STABLE_TORCH_LIBRARY(steady, m) { m.def("steps(Tensor x, float scale) -> Tensor"); }
