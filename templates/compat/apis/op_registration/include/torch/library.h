#include <utils/library_boxing.h>

namespace torch {

class CppFunction {
 public:
  // Any function or lambda. What it throws keeps its type.
  template <typename Func>
  static CppFunction _PD_Of(Func&& f) {
    CppFunction made;
    if constexpr (std::is_same_v<std::decay_t<Func>, CppFunction>) {
      made = std::forward<Func>(f);
    } else if constexpr (std::is_invocable_v<Func, const FunctionArgs&>) {
      made.func_ = std::forward<Func>(f);
    } else {
      made.func_ = [f = std::forward<Func>(f)](const FunctionArgs& args) mutable -> FunctionResult {
        return compat::_PD_KernelOf<Func>::Call(f, std::vector<IValue>(args.begin(), args.end()));
      };
    }
    return made;
  }
};

template <class CurClass>
class class_ {
 public:
  template <typename... Types>
  class_& def(torch::init_types<Types...>) {
    ClassRegistry::instance().register_constructor(qualified_name_, CppFunction::_PD_Of([](Types... args) {
      return torch::make_intrusive<CurClass>(std::forward<Types>(args)...);
    }));
    return *this;
  }

  // A member function, or a function whose first parameter is the object.
  template <typename Func>
  class_& def(const std::string& name, Func&& f) {
    ClassRegistry::instance().register_method(qualified_name_, name, CppFunction::_PD_Of(_PD_Unbound(f)));
    return *this;
  }

  template <typename Func>
  class_& def_static(const std::string& name, Func&& f) {
    ClassRegistry::instance().register_static_method(qualified_name_, name, CppFunction::_PD_Of(std::forward<Func>(f)));
    return *this;
  }

  // Python refuses to pickle Paddle's proxy for an object, whatever is here.
  template <typename Get, typename Set>
  class_& def_pickle(Get&&, Set&&) { return *this; }

 private:
  template <typename Func>
  static Func _PD_Unbound(Func f) { return f; }

  template <typename Result, typename Class, typename... Args>
  static auto _PD_Unbound(Result (Class::*method)(Args...)) {
    return [method](const intrusive_ptr<CurClass>& self, Args... args) -> Result { return (self.get()->*method)(std::forward<Args>(args)...); };
  }

  template <typename Result, typename Class, typename... Args>
  static auto _PD_Unbound(Result (Class::*method)(Args...) const) {
    return [method](const intrusive_ptr<CurClass>& self, Args... args) -> Result { return (self.get()->*method)(std::forward<Args>(args)...); };
  }
};

// A kernel with the key that it is for.
// @before Library
template <typename Func>
struct _PD_Keyed {
  DispatchKey key;
  Func kernel;
};

// @before Library
template <typename Func>
_PD_Keyed<Func> dispatch(DispatchKey key, Func kernel) { return {key, std::move(kernel)}; }

// @before Library
template <typename Func>
_PD_Keyed<Func> dispatch(c10::DeviceType device, Func kernel) {
  const auto other = device == c10::kCUDA ? DispatchKey::CUDA : DispatchKey::PrivateUse1;
  return {device == c10::kCPU ? DispatchKey::CPU : other, std::move(kernel)};
}

class Library {
 public:
  // It is a template so that it wins over the overload in library.cpp, which
  // knows no namespaces.
  template <typename Text>
  Library& def(Text&& schema, const std::vector<at::Tag>& = {}) & {
    _PD_Define(schema);
    return *this;
  }

  template <typename Func>
  Library& def(const std::string& name_or_schema, Func&& f) & {
    if constexpr (std::is_convertible_v<Func, std::vector<at::Tag>>) {
      _PD_Define(name_or_schema);
    } else {
      const bool whole = name_or_schema.find('(') != std::string::npos;
      _PD_Define(whole ? name_or_schema : name_or_schema + _PD_SchemaOf(f));
      impl(name_or_schema, std::forward<Func>(f));
    }
    return *this;
  }

  template <typename Func>
  Library& impl(const std::string& op_name, Func&& f) & {
    _PD_Implement(op_name, dispatch_key_.value_or(DispatchKey::CatchAll), CppFunction::_PD_Of(std::forward<Func>(f)));
    return *this;
  }

  template <typename Func>
  Library& impl(const std::string& op_name, _PD_Keyed<Func> f) & {
    _PD_Implement(op_name, f.key, CppFunction::_PD_Of(std::move(f.kernel)));
    return *this;
  }

  template <typename Key, typename Func>
  Library& impl(const std::string& op_name, Key key, Func f) & {
    return impl(op_name, torch::dispatch(key, std::move(f)));
  }

  // These name a Python module with shape functions for torch.compile.
  Library& set_python_module(const char*, const char* = "") { return *this; }
  Library& impl_abstract_pystub(const char*, const char* = "") { return *this; }

 private:
  template <typename Func>
  static std::string _PD_SchemaOf(const _PD_Keyed<Func>& f) { return _PD_SchemaOf(f.kernel); }

  template <typename Func>
  static std::string _PD_SchemaOf(const Func&) {
    if constexpr (std::is_same_v<Func, CppFunction> || std::is_invocable_v<Func, const FunctionArgs&>) {
      return "";
    } else {
      return compat::_PD_KernelOf<Func>::Schema();
    }
  }

  std::string _PD_Qualified(const std::string& text) const {
    const std::string name = compat::_PD_Schema::NameIn(text);
    return name.find("::") == std::string::npos ? ns_ + "::" + name : name;
  }

  // These two are in ATen/core/dispatch/Dispatcher.h.
  inline void _PD_Define(const std::string& schema) const;
  inline void _PD_Implement(const std::string& name, DispatchKey key, CppFunction kernel) const;
};

// The older way to define an operator and its one kernel.
// @after Library
class RegisterOperators {
 public:
  RegisterOperators() = default;

  template <typename Func>
  RegisterOperators(const std::string& name_or_schema, Func&& kernel) { op(name_or_schema, std::forward<Func>(kernel)); }

  template <typename Func>
  RegisterOperators op(const std::string& name_or_schema, Func&& kernel) const {
    Library library(name_or_schema.substr(0, name_or_schema.find("::")));
    library.def(name_or_schema, std::forward<Func>(kernel));
    return *this;
  }
};

#define TORCH_FN(...) (__VA_ARGS__)
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema

}  // namespace torch

// @last
namespace c10 {
using torch::RegisterOperators;
}  // namespace c10

#include <ATen/core/dispatch/Dispatcher.h>  // NOLINT
