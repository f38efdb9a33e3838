#include <ATen/core/ivalue.h>
