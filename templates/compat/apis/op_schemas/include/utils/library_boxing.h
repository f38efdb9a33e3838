#pragma once

#include <ATen/core/ivalue.h>
#include <ATen/ops/item.h>
#include <utils/library_schema.h>

#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace compat {

// `Name()` is how a schema spells T, and `From()` reads a T as Python gives it.
// What it returns owns the elements that a T such as IntArrayRef points to.
template <typename T>
struct _PD_Type {
  template <typename... Ts>
  static constexpr bool kIs = (std::is_same_v<T, Ts> || ...);

  static std::string Name() {
    if (kIs<at::Tensor>) return "Tensor";
    if (kIs<bool>) return "bool";
    if (kIs<at::Scalar>) return "Scalar";
    if (kIs<at::Device>) return "Device";
    if (kIs<at::ScalarType>) return "ScalarType";
    if (kIs<std::string, std::string_view>) return "str";
    if (std::is_floating_point_v<T>) return "float";
    return std::is_integral_v<T> || std::is_enum_v<T> || kIs<c10::SymInt> ? "int" : "Any";
  }

  static T From(const torch::IValue& value) {
    if constexpr (kIs<at::Tensor>) {
      return value.isNone() ? at::Tensor() : value.toTensor();
    } else if constexpr (kIs<at::Device>) {
      return value.isString() ? at::Device(value.toStringRef()) : value.toDevice();
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(value.toInt());
    } else if constexpr (std::is_arithmetic_v<T> ||  // NOLINT
                         kIs<at::Scalar, c10::SymInt>) {
      // A tensor of one element also counts as a number.
      const at::Scalar number = value.isTensor() ? value.toTensor().item() : value.toScalar();
      if constexpr (kIs<at::Scalar>) {
        return number;
      } else if constexpr (kIs<int64_t, c10::SymInt>) {
        TORCH_CHECK(number.isIntegral(/*includeBool=*/true), "Not an int");
        return number.toLong();
      } else {
        return number.to<T>();
      }
    } else {
      return value.to<T>();
    }
  }
};

inline const std::vector<torch::IValue>& _PD_Items(const torch::IValue& value) {
  return value.isTuple() ? value.to_tuple().elements : value.to_list();
}

template <typename T, typename Owner>
struct _PD_ListType {
  static std::string Name() { return _PD_Type<T>::Name() + "[]"; }
  static Owner From(const torch::IValue& value) {
    Owner items;
    for (const auto& item : _PD_Items(value)) items.push_back(_PD_Type<T>::From(item));
    return items;
  }
};

template <typename T>
struct _PD_Type<std::vector<T>> : _PD_ListType<T, std::vector<T>> {};
template <typename T>
struct _PD_Type<c10::ArrayRef<T>> : _PD_ListType<T, std::vector<T>> {};
template <typename T>
struct _PD_Type<c10::List<T>> : _PD_ListType<T, c10::List<T>> {};

template <typename T>
struct _PD_Type<std::optional<T>> {
  static std::string Name() { return _PD_Type<T>::Name() + "?"; }
  static auto From(const torch::IValue& value) {
    return value.isNone() ? std::nullopt : std::make_optional(_PD_Type<T>::From(value));
  }
};

template <typename T>
struct _PD_Type<c10::OptionalArrayRef<T>> : _PD_Type<std::optional<c10::ArrayRef<T>>> {
  struct Owner {
    std::optional<std::vector<T>> items;
    operator c10::OptionalArrayRef<T>() const {
      return items ? c10::OptionalArrayRef<T>(c10::ArrayRef<T>(*items)) : c10::OptionalArrayRef<T>();
    }
  };
  static Owner From(const torch::IValue& value) { return {_PD_Type<std::optional<c10::ArrayRef<T>>>::From(value)}; }
};

template <typename... Ts>
struct _PD_Type<std::tuple<Ts...>> {
  static std::string Name() {
    return "(" + c10::Join(", ", std::vector<std::string>{_PD_Type<std::decay_t<Ts>>::Name()...}) + ")";
  }
  static std::tuple<Ts...> From(const torch::IValue& value) {
    TORCH_CHECK(_PD_Items(value).size() == sizeof...(Ts), "Not a tuple of ", sizeof...(Ts));
    auto item = _PD_Items(value).begin();
    return {_PD_Type<Ts>::From(*item++)...};
  }
};

// From Python, a dict comes as a list of pairs.
template <typename Key, typename Value>
struct _PD_Type<c10::Dict<Key, Value>> {
  static std::string Name() { return "Dict" + _PD_Type<std::tuple<Key, Value>>::Name(); }
  static c10::Dict<Key, Value> From(const torch::IValue& value) {
    c10::Dict<Key, Value> dict;
    for (const auto& entry : value.isGenericDict() ? value._PD_Get<torch::IValue::_PD_Entries>() : value.to_list()) {
      const auto [key, mapped] = _PD_Type<std::tuple<Key, Value>>::From(entry);
      dict.insert(key, mapped);
    }
    return dict;
  }
};

template <typename T>
auto _PD_Unboxed(const std::vector<torch::IValue>& values, size_t position) {
  try {
    return _PD_Type<T>::From(values[position]);
  } catch (const std::exception&) {
    throw _PD_ArgumentError(_PD_HERE, c10::str("Expected a value of type '", _PD_Type<T>::Name(), "' for argument ",
                            position, " but instead found type '", values[position].type_string(), "'."));
  }
}

template <typename Signature>
struct _PD_Kernel;

template <typename Result, typename... Args>
struct _PD_Kernel<std::function<Result(Args...)>> {
  // A schema without its name, for a kernel that was given none.
  static std::string Schema() {
    [[maybe_unused]] int count = 0;
    const std::vector<std::string> parameters{c10::str(_PD_Type<std::decay_t<Args>>::Name(), " _", count++)...};
    using Returned = std::conditional_t<std::is_void_v<Result>, std::tuple<>, std::decay_t<Result>>;
    return "(" + c10::Join(", ", parameters) + ") -> " + _PD_Type<Returned>::Name();
  }

  template <typename F>
  static torch::IValue Call(F& kernel, const std::vector<torch::IValue>& values) {  // NOLINT
    if (values.size() != sizeof...(Args))
      throw _PD_ArgumentError(_PD_HERE, c10::str("Function expects ", sizeof...(Args), " arguments, got ", values.size()));
    return Call(&kernel, values, std::index_sequence_for<Args...>());
  }

  template <typename F, size_t... Positions>
  static torch::IValue Call(F* kernel, [[maybe_unused]] const std::vector<torch::IValue>& values, std::index_sequence<Positions...>) {
    std::tuple<decltype(_PD_Unboxed<std::decay_t<Args>>(values, 0))...> owners{
        _PD_Unboxed<std::decay_t<Args>>(values, Positions)...};
    if constexpr (std::is_void_v<Result>) {
      std::apply(*kernel, owners);
      return {};
    } else {
      return torch::IValue(std::apply(*kernel, owners));
    }
  }
};

template <typename F>
using _PD_KernelOf = _PD_Kernel<decltype(std::function(std::declval<std::decay_t<F>>()))>;

}  // namespace compat
