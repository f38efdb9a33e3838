#pragma once

#include <ATen/ATen.h>
#include <ATen/core/ivalue.h>
#include <torch/csrc/autograd/variable.h>
#include <utils/fitted_gradient.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <unordered_map>
#include <utility>
#include <vector>

namespace torch::autograd {

template <typename T>
struct Function;

// What `forward` leaves for `backward`.
class AutogradContext : public compat::_PD_Step {
 public:
  std::unordered_map<std::string, IValue> saved_data;

  void save_for_backward(variable_list to_save) { to_save_ = std::move(to_save); }
  void mark_dirty(const variable_list& inputs) { dirty_ = inputs; }
  void mark_non_differentiable(const variable_list& outputs) { constant_ = outputs; }
  void set_materialize_grads(bool value) { materialize_grads_ = value; }

  // It counts only the arguments of `forward` that are tensors.
  bool needs_input_grad(size_t output_edge_index) const {
    TORCH_CHECK_INDEX(output_edge_index < wanted.size(), "Index out of range");
    return wanted[output_edge_index];
  }

  variable_list get_saved_variables() const {
    TORCH_CHECK(!released_, "Trying to backward through the graph a second time. "
                "Specify retain_graph=True when calling backward the first time.");
    variable_list variables;
    for (const auto& saved : saved_) variables.push_back(saved.get(*this));
    return variables;
  }

 private:
  template <typename T>
  friend struct Function;

  static int Find(const variable_list& list, const Variable& tensor) {
    for (size_t i = 0; tensor.defined() && i < list.size(); ++i) {
      if (compat::_PD_Inner(list[i]).impl() == compat::_PD_Inner(tensor).impl()) return static_cast<int>(i);
    }
    return -1;
  }

  // As in PyTorch, a `std::vector` of tensors is a constant, and a `TensorList` is not.
  template <typename Argument>
  void Take(const Argument& argument) {
    if constexpr (std::is_same_v<Argument, at::ArrayRef<Variable>>) {
      for (const Variable& tensor : argument) Take(tensor);
    } else if constexpr (std::is_same_v<Argument, std::optional<Variable>>) {
      argument && argument->defined() ? Take(*argument) : Take(nullptr);
    } else {
      is_tensor_.push_back(std::is_same_v<Argument, Variable>);
      if constexpr (std::is_same_v<Argument, Variable>) {
        wanted.push_back(compat::_PD_RequiresGrad(argument));
        arguments_.push_back(argument);
      }
    }
  }

  // Returns the results of `forward`, with their history.
  variable_list Finish(const std::shared_ptr<AutogradContext>& self, const variable_list& raw) {
    const variable_list arguments = std::move(arguments_), dirty = std::move(dirty_);
    const variable_list constant = std::move(constant_), to_save = std::move(to_save_);
    const bool records = c10::GradMode::is_enabled() && std::count(wanted.begin(), wanted.end(), true) > 0;
    for (const Variable& tensor : dirty) {
      TORCH_CHECK(Find(raw, tensor) >= 0, "Some elements marked as dirty during the forward method were not returned as output.");
      TORCH_CHECK(!records || !tensor.requires_grad() || !tensor.is_leaf(),
                  "a leaf Variable that requires grad has been used in an in-place operation.");
      increment_version(tensor);
    }
    if (records) wanted.clear();
    const auto made = records ? compat::_PD_Node::Make(self, arguments, raw.size()) : nullptr;
    variable_list results;
    for (size_t i = 0; i < raw.size(); ++i) {
      const int argument = Find(arguments, raw[i]);
      const bool changed = argument >= 0 && Find(dirty, raw[i]) >= 0;
      results.push_back(changed ? arguments[argument] : compat::_PD_Alias(raw[i]));
      if (!records) continue;
      outputs[i] = compat::_PD_Shape(raw[i]);
      if (!compat::_PD_IsDifferentiable(raw[i]) || Find(constant, raw[i]) >= 0) continue;
      made->AddOutput(results[i], i);
      if (changed) compat::_PD_Aliases::OfThread().NoteWrite(results[i], nullptr);
    }
    for (const Variable& tensor : records ? to_save : variable_list()) {
      const int slot = Find(raw, tensor);
      const bool own = slot >= 0 && compat::_PD_Maker(results[slot]) == made &&
                       (Find(arguments, tensor) < 0 || Find(dirty, tensor) >= 0);
      saved_.emplace_back(tensor, own ? slot : -1);
    }
    return results;
  }

  variable_list run(variable_list grads) override {
    for (size_t i = 0; i < grads.size(); ++i) {
      if (materialize_grads_ && !grads[i].defined()) grads[i] = outputs[i].zeros();
    }
    variable_list given = backward_(this, std::move(grads));
    while (given.size() > is_tensor_.size() && !given.back().defined()) given.pop_back();
    TORCH_CHECK(given.size() == is_tensor_.size(), "function ", name,
                " returned an incorrect number of gradients (expected ", is_tensor_.size(), ", got ", given.size(), ")");
    variable_list results;
    for (size_t i = 0; i < given.size(); ++i) {
      TORCH_CHECK(is_tensor_[i] || !given[i].defined(), "function ", name, " returned a gradient at position ", i + 1,
                  ", but the corresponding forward input was not a Variable");
      if (is_tensor_[i]) results.push_back(compat::_PD_Fitted(given[i], *this, results.size()));
    }
    return results;
  }

  void release() override {
    released_ = true;
    saved_.clear();
  }

  variable_list (*backward_)(AutogradContext*, variable_list) = nullptr;
  variable_list arguments_, to_save_, dirty_, constant_;
  std::vector<bool> is_tensor_;
  std::vector<compat::_PD_Saved> saved_;
  bool materialize_grads_ = true, released_ = false;
};

// `T` has the static functions `forward` and `backward`. Call it with `apply`.
template <typename T>
struct Function {
  template <typename X = T, typename... Args>
  static auto apply(Args&&... args) -> decltype(X::forward(nullptr, std::declval<Args>()...)) {
    const auto context = std::make_shared<AutogradContext>();
    context->name = typeid(T).name();
    context->backward_ = [](AutogradContext* ctx, variable_list grads) -> variable_list { return T::backward(ctx, grads); };
    (context->Take(args), ...);
    auto raw = [&] {
      const c10::NoGradGuard guard;
      return T::forward(context.get(), std::forward<Args>(args)...);
    }();
    if constexpr (std::is_same_v<decltype(raw), Variable>) {
      return context->Finish(context, {raw})[0];
    } else {
      return context->Finish(context, raw);
    }
  }
};

}  // namespace torch::autograd
