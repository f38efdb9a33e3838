#pragma once

#include <ATen/ATen.h>
#include <torch/autograd.h>
#include <torch/custom_class.h>
#include <torch/types.h>

namespace torch::jit {
using c10::IValue;
using c10::Stack;
}  // namespace torch::jit
