#pragma once

#include <ATen/ATen.h>

at::Tensor sums_cpu(const at::Tensor& x, double scale);
at::Tensor sums_cuda(const at::Tensor& x, double scale);
