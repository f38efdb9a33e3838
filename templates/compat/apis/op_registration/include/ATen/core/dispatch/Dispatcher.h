#pragma once

// clang-format off
#include <torch/library.h>
#include <utils/library_dispatch.h>
// clang-format on
