#pragma once

#include <ATen/core/LegacyTypeDispatch.h>
#include <torch/csrc/autograd/variable.h>
#include <torch/library.h>
#include <utils/library_boxing.h>

#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace compat {

// Calls `visit` for each tensor in a value, and puts back what it returns.
template <typename F>
void _PD_EachTensor(torch::IValue* value, const F& visit) {
  if (value->isTensor()) *value = visit(value->toTensor());
  if (!value->isList() && !value->isTuple()) return;
  for (auto& item : value->isList() ? value->to_list() : value->to_tuple().elements) _PD_EachTensor(&item, visit);
}

// As in PyTorch, the result of a kernel that has no gradient requires one, and
// the backward pass warns when it gets there.
struct _PD_NoGradient : _PD_Step {
  std::vector<at::Tensor> run(std::vector<at::Tensor>) override {
    TORCH_WARN(name, ": an autograd kernel was not registered to the Autograd key(s) but we are trying to backprop through it.");
    return std::vector<at::Tensor>(inputs.size());
  }
};

// Runs the kernel that PyTorch would choose.
inline torch::IValue _PD_Dispatch(const torch::OperatorRegistration& op, std::vector<torch::IValue> values) {
  using Key = torch::DispatchKey;
  bool cuda = false;
  std::vector<at::Tensor> inputs;
  for (auto& value : values) {
    _PD_EachTensor(&value, [&](const at::Tensor& tensor) {
      cuda = cuda || (tensor.defined() && _PD_Inner(tensor).has_allocation() && tensor.is_cuda());
      if (tensor.requires_grad()) inputs.push_back(tensor);
      return tensor;
    });
  }
  const auto first = [&](std::initializer_list<Key> keys) -> const torch::CppFunction* {
    for (const Key key : keys) {
      const auto found = op.implementations.find(key);
      if (found != op.implementations.end()) return &found->second;
    }
    return nullptr;
  };
  const bool above = !at::AutoDispatchBelowAutograd::_PD_IsActive();
  const auto* backend = first({cuda ? Key::CUDA : Key::_PD_CPUKernel, Key::CompositeExplicitAutogradNonFunctional, Key::CompositeExplicitAutograd});
  const auto* kernel = above ? first({cuda ? Key::AutogradCUDA : Key::AutogradCPU}) : nullptr;
  if (!kernel && !backend) kernel = first({Key::CompositeImplicitAutograd});
  if (!kernel && above) kernel = first({Key::Autograd});
  const bool has_gradient = kernel != nullptr;
  // Paddle has always run the CPU's kernel for tensors on any device.
  if (!kernel) kernel = backend ? backend : first({Key::BackendSelect, Key::_PD_CPUKernel});
  TORCH_CHECK_NOT_IMPLEMENTED(kernel, "Could not run '", op.qualified_name, "' with arguments from the '", cuda ? "CUDA" : "CPU", "' backend.");

  torch::IValue result = kernel->call_with_args(torch::FunctionArgs::from_vector(values)).get_value();
  if (has_gradient || !above || inputs.empty() || !c10::GradMode::is_enabled()) return result;
  _PD_EachTensor(&result, [&](const at::Tensor& tensor) {
    if (!_PD_IsDifferentiable(tensor) || tensor.requires_grad()) return tensor;
    const auto step = std::make_shared<_PD_NoGradient>();
    step->name = op.qualified_name;
    const at::Tensor output = _PD_Alias(tensor);
    _PD_Node::Make(step, inputs, 1)->AddOutput(output, 0);
    return output;
  });
  return result;
}

inline bool _PD_HasParameters(const torch::OperatorRegistration& op) { return op.schema.find('(') != std::string::npos; }

// Paddle gives Python only lists, tuples and plain values. So here a tuple is a
// kind and its contents: "tuple", "dict" or "device".
inline torch::IValue _PD_ForPython(const torch::IValue& value) {
  const auto all = [](std::vector<torch::IValue> items) {
    for (auto& item : items) item = _PD_ForPython(item);
    return torch::IValue(items);
  };
  if (value.isList()) return all(value.to_list());
  if (value.isTuple()) return std::make_tuple("tuple", all(value.to_tuple().elements));
  if (value.isDevice()) return std::make_tuple("device", value.toDevice().str());
  if (value.isGenericDict()) {
    std::vector<torch::IValue> entries;
    for (const auto& entry : value._PD_Get<torch::IValue::_PD_Entries>()) entries.push_back(all(entry.to_tuple().elements));
    return std::make_tuple("dict", entries);
  }
  return value.isTensor() && !value.toTensor().defined() ? torch::IValue() : value;
}

// Python holds these tensors too, so it gets the histories of this call.
inline torch::IValue _PD_DispatchFromPython(const torch::OperatorRegistration& op, std::vector<torch::IValue> values) {
  const _PD_Aliases::Call call;
  values.push_back(_PD_Dispatch(op, values));
  for (auto& value : values) {
    _PD_EachTensor(&value, [](const at::Tensor& tensor) {
      _PD_Aliases::OfThread().Update(tensor);
      return tensor;
    });
  }
  return values.back();
}

// `_compat::call(name, arguments, keywords, their values)` returns the name of
// Python's exception, or "", and then its message or the result. A name without
// an overload means the first overload that takes the arguments.
inline torch::IValue _PD_Call(const torch::FunctionArgs& request) {
  auto& registry = torch::OperatorRegistry::instance();
  const std::string name = request[0].toStringRef();
  const auto keywords = request[2].to<std::vector<std::string>>();
  std::vector<torch::IValue> values = request[1].to_list();
  values.insert(values.end(), request[3].to_list().begin(), request[3].to_list().end());
  std::vector<std::string> candidates;
  for (const auto& [each, op] : registry.get_operators()) {
    if (each == name || each + ".default" == name || each.rfind(name + ".", 0) == 0) candidates.push_back(each);
  }
  std::sort(candidates.begin(), candidates.end());
  std::string refusals = candidates.empty() ? "No such operator " + name : "";
  for (const std::string& candidate : candidates) {
    const torch::OperatorRegistration& op = *registry.find_operator(candidate);
    try {
      std::vector<torch::IValue> bound = values;
      if (_PD_HasParameters(op)) {
        const _PD_Schema schema(op.schema);
        schema.CheckPositional(request[1].to_list().size());
        bound = schema.Bind(values, keywords);
      } else {
        TORCH_CHECK(keywords.empty(), candidate, " has no schema, so it takes no keyword arguments");
      }
      return std::make_tuple("", _PD_ForPython(_PD_DispatchFromPython(op, std::move(bound))));
    } catch (const _PD_ArgumentError& error) {
      refusals += (refusals.empty() ? "" : "\n") + error.msg();
    } catch (const c10::Error& error) {
      return std::make_tuple(error._PD_PythonName(), error.msg());
    } catch (const std::out_of_range& error) {
      return std::make_tuple("IndexError", error.what());
    } catch (const std::invalid_argument& error) {
      return std::make_tuple("ValueError", error.what());
    } catch (const std::exception& error) {
      return std::make_tuple("RuntimeError", error.what());
    }
  }
  return std::make_tuple("RuntimeError", refusals);
}

// `_compat::schemas()` returns the schemas of all operators.
inline torch::IValue _PD_Schemas(const torch::FunctionArgs&) {
  std::vector<std::string> schemas;
  for (const auto& [name, op] : torch::OperatorRegistry::instance().get_operators()) {
    if (_PD_HasParameters(op)) schemas.push_back(name + op.schema.substr(op.schema.find('(')));
  }
  std::sort(schemas.begin(), schemas.end());
  return schemas;
}

// Puts the code that chooses a kernel where Python looks for one.
inline void _PD_OpenToPython(const std::string& name) {
  auto& registry = torch::OperatorRegistry::instance();
  const auto add = [&](const std::string& op, auto entry) {
    registry.register_implementation(op, torch::DispatchKey::CPU, torch::CppFunction::_PD_Of(entry));
  };
  add("_compat::call", _PD_Call);
  add("_compat::schemas", _PD_Schemas);
  add(name, [name](const torch::FunctionArgs& args) {
    const auto& op = *torch::OperatorRegistry::instance().find_operator(name);
    const std::vector<torch::IValue> values(args.begin(), args.end());
    return _PD_DispatchFromPython(op, _PD_HasParameters(op) ? _PD_Schema(op.schema).Bind(values, {}) : values);
  });
}

}  // namespace compat

namespace torch {

inline void Library::_PD_Define(const std::string& schema) const {
  OperatorRegistry::instance().register_schema(_PD_Qualified(schema), schema);
  compat::_PD_OpenToPython(_PD_Qualified(schema));
}

inline void Library::_PD_Implement(const std::string& name, DispatchKey key, CppFunction kernel) const {
  OperatorRegistry::instance().register_implementation(
      _PD_Qualified(name), key == DispatchKey::CPU ? DispatchKey::_PD_CPUKernel : key, std::move(kernel));
  compat::_PD_OpenToPython(_PD_Qualified(name));
}

}  // namespace torch

namespace c10 {

using Stack = std::vector<IValue>;

struct OperatorName {
  std::string name, overload_name;
};

template <typename Signature>
class TypedOperatorHandle;

class OperatorHandle {
 public:
  explicit OperatorHandle(const torch::OperatorRegistration* op) : op_(op) {}

  template <typename Signature>
  TypedOperatorHandle<Signature> typed() const { return TypedOperatorHandle<Signature>(op_); }

 protected:
  const torch::OperatorRegistration* op_;
};

template <typename Result, typename... Args>
class TypedOperatorHandle<Result(Args...)> : public OperatorHandle {
 public:
  using OperatorHandle::OperatorHandle;

  Result call(Args... args) const {
    [[maybe_unused]] const IValue result = compat::_PD_Dispatch(*op_, Stack{IValue(args)...});
    if constexpr (std::is_reference_v<Result>) {
      // An op in place returns its first argument, and an `out` op its last.
      constexpr bool in_place = std::is_same_v<Result, std::tuple_element_t<0, std::tuple<Args...>>>;
      return std::get<in_place ? 0 : sizeof...(Args) - 1>(std::tie(args...));
    } else if constexpr (!std::is_void_v<Result>) {
      return compat::_PD_Type<Result>::From(result);
    }
  }
};

class Dispatcher {
 public:
  static Dispatcher& singleton() {
    static Dispatcher dispatcher;
    return dispatcher;
  }

  std::optional<OperatorHandle> findSchema(const OperatorName& name) const {
    const auto* op = torch::OperatorRegistry::instance().find_operator(
        name.overload_name.empty() ? name.name : name.name + "." + name.overload_name);
    return op && !op->schema.empty() ? std::make_optional(OperatorHandle(op)) : std::nullopt;
  }

  OperatorHandle findSchemaOrThrow(const char* name, const char* overload_name) const {
    const auto op = findSchema({name, overload_name});
    TORCH_CHECK(op, "Could not find schema for ", name, ".", overload_name);
    return *op;
  }
};

}  // namespace c10
