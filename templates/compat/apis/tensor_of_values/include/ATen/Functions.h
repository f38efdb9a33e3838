#include <ATen/ops/tensor.h>
