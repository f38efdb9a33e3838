#pragma once

#include <torch/csrc/autograd/variable.h>

#include <optional>

namespace torch::autograd {

inline variable_list grad(const variable_list& outputs, const variable_list& inputs,
                          const variable_list& grad_outputs = {},
                          std::optional<bool> retain_graph = std::nullopt,
                          bool create_graph = false, bool allow_unused = false) {
  return compat::_PD_Grad(outputs, inputs, grad_outputs, retain_graph.value_or(create_graph), create_graph, allow_unused);
}

}  // namespace torch::autograd
