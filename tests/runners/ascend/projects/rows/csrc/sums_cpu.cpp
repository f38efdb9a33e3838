#include "sums.h"

at::Tensor sums_cpu(const at::Tensor& x, double scale) { return x.sum(1) * scale; }
