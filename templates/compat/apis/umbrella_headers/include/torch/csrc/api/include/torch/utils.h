#pragma once

#include <ATen/Parallel.h>
#include <torch/types.h>
