#include <ATen/TensorUtils.h>
