#include <ATen/core/Formatting.h>
