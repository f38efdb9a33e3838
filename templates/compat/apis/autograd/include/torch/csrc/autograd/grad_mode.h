#pragma once

#include <c10/core/GradMode.h>

namespace torch::autograd {
using c10::AutoGradMode;
using c10::GradMode;
}  // namespace torch::autograd
