#pragma once

#include <ATen/core/Tensor.h>
#include <utils/autograd_aliases.h>

#include <memory>
#include <optional>
#include <vector>

namespace torch::autograd {

using Variable = at::Tensor;
using variable_list = std::vector<Variable>;
using tensor_list = variable_list;

inline bool any_variable_requires_grad(const variable_list& variables) {
  for (const Variable& variable : variables) {
    if (compat::_PD_RequiresGrad(variable)) return true;
  }
  return false;
}

// Tells autograd that the values changed, so that it refuses a saved copy.
inline void increment_version(const at::Tensor& tensor) {
  compat::_PD_Writable(tensor).bump_inplace_version();
}

}  // namespace torch::autograd

namespace compat {

// The first gradient of a backward pass.
inline paddle::Tensor _PD_Seed(const at::Tensor& output, const at::Tensor& grad) {
  TORCH_CHECK(_PD_RequiresGrad(output), "a tensor does not require grad and does not have a grad_fn");
  const paddle::Tensor& x = _PD_Inner(output);
  if (!grad.defined()) {
    TORCH_CHECK(output.numel() == 1, "grad can be implicitly created only for scalar outputs");
    return paddle::experimental::full(output.sizes().vec(), 1, x.dtype(), x.place());
  }
  TORCH_CHECK(grad.sizes().equals(output.sizes()), "Mismatch in shape: the gradient has ",
              grad.sizes(), " and the output has ", output.sizes());
  const paddle::Tensor seed = _PD_Inner(_PD_WithHistory(_PD_Copied(grad), grad));
  return seed.dtype() == x.dtype() ? seed : paddle::experimental::cast(seed, x.dtype());
}

inline void _PD_Backward(const at::Tensor& output, const at::Tensor& grad, bool retain_graph, bool create_graph) {
  TORCH_CHECK_NOT_IMPLEMENTED(!create_graph, "backward() cannot create a graph. Use torch::autograd::grad().");
  const paddle::Tensor seed = _PD_Seed(output, grad);
  egr::Backward({_PD_Inner(output)}, {seed}, retain_graph, "");
}

inline std::vector<at::Tensor> _PD_Grad(const std::vector<at::Tensor>& outputs,
    const std::vector<at::Tensor>& inputs, const std::vector<at::Tensor>& grads,
    bool retain_graph, bool create_graph, bool allow_unused) {
  TORCH_CHECK(grads.empty() || grads.size() == outputs.size(), "got ", outputs.size(), " tensors and ", grads.size(), " gradients");
  std::vector<paddle::Tensor> roots, seeds, targets;
  for (size_t i = 0; i < outputs.size(); ++i) {
    seeds.push_back(_PD_Seed(outputs[i], grads.empty() ? at::Tensor() : grads[i]));
    roots.push_back(_PD_Inner(outputs[i]));
  }
  for (const at::Tensor& input : inputs) {
    TORCH_CHECK(_PD_RequiresGrad(input), "One of the differentiated Tensors does not require grad");
    targets.push_back(_PD_Inner(input));
  }
  std::vector<at::Tensor> results;
  for (const auto& grad : egr::Grad(roots, targets, seeds, retain_graph, create_graph, /*only_inputs=*/true, allow_unused, {}, "")) {
    TORCH_CHECK(allow_unused || grad.has_allocation(), "One of the differentiated Tensors was not used in the graph");
    results.push_back(grad.has_allocation() ? at::Tensor(grad) : at::Tensor());
  }
  return results;
}

}  // namespace compat

namespace at {

inline bool Tensor::requires_grad() const { return compat::_PD_RequiresGrad(*this); }

inline const Tensor& Tensor::set_requires_grad(bool requires_grad) const {
  if (requires_grad == this->requires_grad()) return *this;
  TORCH_CHECK(is_leaf(), "you can only change requires_grad flags of leaf variables");
  TORCH_CHECK(compat::_PD_IsDifferentiable(*this), "Only Tensors of floating point and complex dtype can require gradients");
  egr::EagerUtils::autograd_meta(&compat::_PD_Writable(*this))->SetStopGradient(!requires_grad);
  if (requires_grad) egr::EagerUtils::GetGradAccumulationNode(tensor_);
  compat::_PD_Aliases::OfThread().NoteLeaf(*this);
  return *this;
}

inline const Tensor& Tensor::requires_grad_(bool _requires_grad) const { return set_requires_grad(_requires_grad); }

inline std::shared_ptr<egr::GradNodeBase> Tensor::grad_fn() const {
  return requires_grad() ? compat::_PD_Maker(*this) : nullptr;
}

inline bool Tensor::is_leaf() const { return grad_fn() == nullptr; }

inline Tensor Tensor::grad() const {
  compat::_PD_Aliases::OfThread().Update(*this);
  auto* meta = egr::EagerUtils::nullable_autograd_meta(tensor_);
  return meta && meta->MutableGrad()->has_allocation() ? Tensor(*meta->MutableGrad()) : Tensor();
}

inline void Tensor::retain_grad() const {
  TORCH_CHECK(requires_grad(), "can't retain_grad on Tensor that has requires_grad=False");
  egr::egr_utils_api::RetainGradForTensor(tensor_);
}

inline Tensor Tensor::variable_data() const { return compat::_PD_Detached(*this); }

inline Tensor Tensor::tensor_data() const { return variable_data(); }

inline Tensor Tensor::data() const { return variable_data(); }

inline void Tensor::backward(const Tensor& gradient, std::optional<bool> retain_graph, bool create_graph) const {
  compat::_PD_Backward(*this, gradient, retain_graph.value_or(false), create_graph);
}

}  // namespace at
