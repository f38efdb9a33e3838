#include <ATen/record_function.h>
#include <c10/util/Logging.h>
