#include <ATen/ops/set.h>
