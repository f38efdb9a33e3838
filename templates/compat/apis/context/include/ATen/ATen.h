#include <ATen/Context.h>
#include <ATen/DeviceGuard.h>
