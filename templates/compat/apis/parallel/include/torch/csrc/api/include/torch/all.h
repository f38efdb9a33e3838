#include <ATen/Parallel.h>
