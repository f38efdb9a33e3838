#include <ATen/TensorOperators.h>
