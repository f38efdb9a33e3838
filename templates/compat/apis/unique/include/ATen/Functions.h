#include <ATen/ops/_unique.h>
#include <ATen/ops/_unique2.h>
