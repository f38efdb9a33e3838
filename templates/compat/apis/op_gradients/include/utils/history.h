#pragma once

#include <ATen/core/LegacyTypeDispatch.h>
#include <c10/core/Scalar.h>
#include <torch/csrc/autograd/variable.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace compat {

template <typename T, typename = void>
constexpr bool _PD_kIsOptional = false;
template <typename T>
constexpr bool _PD_kIsOptional<T, std::void_t<decltype(std::declval<T>().has_value())>> = true;

template <typename T, typename = void>
constexpr bool _PD_kIsRange = false;
template <typename T>
constexpr bool _PD_kIsRange<T, std::void_t<decltype(std::declval<T>().begin())>> = true;

template <typename T>
inline bool _PD_AnyRequiresGrad(const T& argument) {
  if constexpr (std::is_same_v<T, at::Tensor>) {
    return _PD_RequiresGrad(argument);
  } else if constexpr (_PD_kIsOptional<T>) {
    return argument.has_value() && _PD_AnyRequiresGrad(*argument);
  } else {
    bool any = false;
    for (const auto& item : argument) any |= _PD_AnyRequiresGrad(item);
    return any;
  }
}

// Whether an op on these tensors must record its history.
template <typename... T>
inline bool _PD_Records(const T&... tensors) {
  return (int{_PD_AnyRequiresGrad(tensors)} | ...) && c10::GradMode::is_enabled() &&
         !at::AutoDispatchBelowAutograd::_PD_IsActive();
}

// An argument or a result of an op. A list has several items, and None has none.
struct _PD_Value {
  template <typename T>
  _PD_Value(const T& value) {  // NOLINT
    Add(value);
  }

  template <typename T>
  void Add(const T& value) {
    constexpr bool is_number = std::is_arithmetic_v<T> || std::is_same_v<T, at::Scalar>;
    if constexpr (std::is_same_v<T, at::Tensor>) {
      tensors.push_back(value);
    } else if constexpr (std::is_same_v<T, std::optional<at::Tensor>>) {
      tensors.push_back(value.value_or(at::Tensor()));
    } else if constexpr (is_number) {
      numbers.emplace_back(value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      text = value;
    } else if constexpr (_PD_kIsOptional<T>) {
      if (value.has_value()) Add(*value);
    } else if constexpr (_PD_kIsRange<T>) {
      for (const auto& item : value) Add(item);
    }
  }

  std::vector<at::Tensor> tensors;
  std::vector<at::Scalar> numbers;
  std::string text;
};

// A call of an op, kept for its derivative.
class _PD_OpStep : public _PD_Step {
 public:
  struct Tensor {
    std::string name;  // Of its parameter, or "result".
    size_t position;   // In its list.
    _PD_Saved saved;
    phi::DenseTensorMeta meta;
    const void* memory;
  };

  // The formulas are large, so only code that starts a backward pass has them.
  using Formulas = at::Tensor (*)(const _PD_OpStep&, size_t input, const std::vector<at::Tensor>& grads);
  C10_API static std::atomic<Formulas>& Loaded() {
    static std::atomic<Formulas> formulas{nullptr};
    return formulas;
  }

  static std::shared_ptr<_PD_Step> Overwrite(const at::Tensor& tensor, const at::Tensor& part) {
    const auto step = std::make_shared<_PD_OpStep>();
    step->name = "overwrite";
    step->Keep("self", 0, tensor, {});
    step->Keep("part", 0, part, {});
    return step;
  }

  void Keep(const std::string& parameter, size_t position, const at::Tensor& tensor, _PD_Saved saved) {
    const auto* dense = _PD_AsDense(tensor);
    tensors.push_back({parameter, position, std::move(saved), dense ? dense->meta() : phi::DenseTensorMeta(),
                       dense ? dense->Holder().get() : nullptr});
  }

  std::vector<at::Tensor> run(std::vector<at::Tensor> grads) override {
    std::vector<at::Tensor> results(inputs.size());
    if (std::none_of(grads.begin(), grads.end(), [](const at::Tensor& grad) { return grad.defined(); })) return results;
    const Formulas formulas = Loaded();
    TORCH_CHECK(formulas, "The gradient of at::", name, " needs a library that calls compat::_PD_LoadDerivatives().");
    for (size_t i = 0; i < results.size(); ++i) {
      if (wanted[i]) results[i] = formulas(*this, i, grads);
    }
    return results;
  }

  void release() override {
    released = true;
    for (Tensor& tensor : tensors) tensor.saved = {};
  }

  std::vector<Tensor> tensors;  // The inputs in their order, and then the results.
  std::vector<std::pair<std::string, _PD_Value>> constants;
  bool in_place = false, released = false;
};

// While it lives, gradients are off, so that the op can call itself to get its
// result. `finish` then gives that result a history.
class _PD_Recorder {
 public:
  // `parameters` names the arguments, with spaces between the names.
  C10_NOINLINE _PD_Recorder(std::string op, const char* parameters, std::initializer_list<_PD_Value> arguments) {
    step_->in_place = op.back() == '_';
    step_->name = op.substr(0, op.size() - step_->in_place);
    std::istringstream names(parameters);
    std::string name;
    for (const _PD_Value& argument : arguments) {
      names >> name;
      if (argument.tensors.empty()) step_->constants.emplace_back(name, argument);
      for (size_t i = 0; i < argument.tensors.size(); ++i) {
        const at::Tensor& tensor = argument.tensors[i];
        const bool overwritten = step_->in_place && inputs_.empty();
        TORCH_CHECK(!overwritten || !_PD_HasHistory(tensor) || _PD_Maker(tensor),
                    "a leaf Variable that requires grad is being used in an in-place operation.");
        inputs_.push_back(overwritten ? _PD_WithHistory(_PD_Copied(tensor), tensor) : tensor);
        step_->Keep(name, i, tensor, _PD_Saved(inputs_.back()));
      }
    }
  }

  C10_NOINLINE std::vector<at::Tensor> finish(std::vector<at::Tensor> results) {
    const auto node = _PD_Node::Make(step_, inputs_, results.size());
    for (size_t i = 0; i < results.size(); ++i) {
      if (!step_->in_place && results[i].defined()) results[i] = _PD_Alias(results[i]);
      const bool differentiable = _PD_IsDifferentiable(results[i]);
      if (differentiable) node->AddOutput(results[i], i);
      step_->Keep("result", i, results[i], _PD_Saved(results[i], differentiable ? static_cast<int>(i) : -1));
    }
    return results;
  }

  at::Tensor finish(at::Tensor&& result) {
    // An op such as `contiguous` may return its argument.
    if (_PD_Inner(result).impl() == _PD_Inner(inputs_[0]).impl()) return inputs_[0];
    return finish(std::vector<at::Tensor>{result})[0];
  }

  template <typename... T>
  std::tuple<T...> finish(std::tuple<T...> results) {
    const auto all = std::apply([&](const T&... each) { return finish(std::vector<at::Tensor>{each...}); }, results);
    auto next = all.begin();
    return {T(*next++)...};
  }

  // For an op in place.
  C10_NOINLINE const at::Tensor& finish(const at::Tensor& self) {
    if (!_PD_IsDifferentiable(self)) return self;
    const phi::DenseTensorMeta before = step_->tensors[0].meta, after = _PD_AsDense(self)->meta();
    const bool writes = before.dims == after.dims && before.strides == after.strides;
    if (writes) _PD_Writable(self).bump_inplace_version();
    egr::EagerUtils::autograd_meta(&_PD_Writable(self));
    finish(std::vector<at::Tensor>{self});
    if (writes) _PD_Aliases::OfThread().NoteWrite(self, _PD_OpStep::Overwrite);
    return self;
  }

  at::Tensor& finish(at::Tensor& self) {  // NOLINT
    finish(std::as_const(self));
    return self;
  }

 private:
  const c10::NoGradGuard guard_;
  const std::shared_ptr<_PD_OpStep> step_ = std::make_shared<_PD_OpStep>();
  std::vector<at::Tensor> inputs_;
};

[[noreturn]] inline void _PD_RefuseOut(const char* op) {
  AT_ERROR(op, "(): functions with out=... arguments don't support automatic "
           "differentiation, but one of the arguments requires grad.");
}

}  // namespace compat
