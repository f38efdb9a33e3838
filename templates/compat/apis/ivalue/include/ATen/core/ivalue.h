#include <ATen/core/Dict.h>
#include <ATen/core/List.h>
#include <c10/core/SymInt.h>
#include <c10/util/OptionalArrayRef.h>

namespace torch {

struct GenericTuple {
  // `toTuple()->elements()` reads a tuple in PyTorch.
  struct Pointer {
    const std::vector<IValue>* items;
    const Pointer* operator->() const { return this; }
    const std::vector<IValue>& elements() const { return *items; }
  };
};

// An IValue holds the types that it has no tag for as objects.
// @before IValue
template <typename T>
struct _PD_Held : CustomClassHolder {
  explicit _PD_Held(T held) : value(std::move(held)) {}
  T value;
};

class IValue {
 public:
  // The keys and values of a dict, as tuples of two.
  using _PD_Entries = std::vector<IValue>;

  IValue(std::nullopt_t) : IValue() {}  // NOLINT
  IValue(std::string_view val) : IValue(std::string(val)) {}  // NOLINT

  // A template, since too many types convert to these.
  template <typename T,
            std::enable_if_t<std::is_same_v<T, c10::Scalar> || std::is_same_v<T, c10::Device> ||
                             (std::is_same_v<T, c10::SymInt> && std::is_class_v<T>), int> = 0>
  IValue(const T& val) : IValue() {  // NOLINT
    if constexpr (std::is_same_v<T, c10::Device>) {
      *this = make_intrusive<_PD_Held<c10::Device>>(val);
    } else if constexpr (std::is_same_v<T, c10::SymInt>) {
      *this = val.guard_int(__FILE__, __LINE__);
    } else if (val.isBoolean()) {
      *this = val.toBool();
    } else {
      TORCH_CHECK(!val.isComplex(), "IValue cannot hold a complex number");
      *this = val.isFloatingPoint() ? IValue(val.toDouble()) : IValue(val.toLong());
    }
  }

  template <typename T>
  IValue(const c10::OptionalArrayRef<T>& items)  // NOLINT
      : IValue(items.has_value() ? IValue(*items) : IValue()) {}

  template <typename T>
  IValue(const c10::List<T>& items)  // NOLINT
      : IValue(std::vector<T>(items.begin(), items.end())) {}

  template <typename Key, typename Value>
  IValue(const c10::Dict<Key, Value>& dict) : IValue() {  // NOLINT
    _PD_Entries entries;
    for (const auto& entry : dict) entries.emplace_back(std::make_tuple(entry.key(), entry.value()));
    *this = make_intrusive<_PD_Held<_PD_Entries>>(std::move(entries));
  }

  bool isNone() const { return is_none(); }
  bool isBool() const { return is_bool(); }
  bool isInt() const { return is_int(); }
  bool isDouble() const { return is_double(); }
  bool isScalar() const { return is_bool() || is_int() || is_double(); }
  bool isString() const { return is_string(); }
  bool isTensor() const { return is_tensor(); }
  bool isList() const { return is_list(); }
  bool isTuple() const { return is_tuple(); }
  bool isDevice() const { return _PD_Holds<c10::Device>(); }
  bool isGenericDict() const { return _PD_Holds<_PD_Entries>(); }

  bool toBool() const { return to_bool(); }
  int64_t toInt() const { return to_int(); }
  c10::SymInt toSymInt() const { return to_int(); }
  double toDouble() const { return to_double(); }
  const std::string& toStringRef() const { return to_string(); }
  std::string_view toStringView() const { return to_string_view(); }
  at::ScalarType toScalarType() const { return to_scalar_type(); }
  c10::Device toDevice() const { return _PD_Get<c10::Device>(); }

  c10::Scalar toScalar() const {
    if (is_bool()) return to_bool();
    return is_int() ? c10::Scalar(to_int()) : c10::Scalar(to_double());
  }

  at::Tensor toTensor() const { return to_tensor(); }
  GenericTuple::Pointer toTuple() const { return {&to_tuple().elements}; }
  c10::ArrayRef<IValue> toListRef() const { return to_list(); }
  c10::List<IValue> toList() const { return _PD_Items<c10::List<IValue>>(); }
  c10::List<bool> toBoolList() const { return _PD_Items<c10::List<bool>>(); }
  c10::List<int64_t> toIntList() const { return _PD_Items<c10::List<int64_t>>(); }
  c10::List<double> toDoubleList() const { return _PD_Items<c10::List<double>>(); }
  c10::List<at::Tensor> toTensorList() const { return _PD_Items<c10::List<at::Tensor>>(); }
  std::vector<int64_t> toIntVector() const { return _PD_Items<std::vector<int64_t>>(); }
  std::vector<double> toDoubleVector() const { return _PD_Items<std::vector<double>>(); }
  std::vector<at::Tensor> toTensorVector() const { return _PD_Items<std::vector<at::Tensor>>(); }

  template <typename T>
  std::optional<T> toOptional() const { return to<std::optional<T>>(); }

  template <typename T>
  intrusive_ptr<T> toCustomClass() const { return to_custom_class<T>(); }

  // In PyTorch, the elements of a list are read through a proxy that has this.
  const IValue& get() const { return *this; }

  template <typename T>
  bool _PD_Holds() const {
    return is_custom_class() && get_custom_class_name() == typeid(_PD_Held<T>).name();
  }

  template <typename T>
  const T& _PD_Get() const { return to_custom_class<_PD_Held<T>>()->value; }

  template <typename Container>
  Container _PD_Items() const {
    using T = typename Container::value_type;
    Container items;
    for (const IValue& item : to_list()) {
      if constexpr (std::is_same_v<T, IValue>) {
        items.push_back(item);
      } else {
        items.push_back(item.to<T>());
      }
    }
    return items;
  }
};

inline IValue generic_to(const IValue& ivalue, _fake_type<IValue>) { return ivalue; }

inline c10::Scalar generic_to(const IValue& ivalue, _fake_type<c10::Scalar>) { return ivalue.toScalar(); }

inline c10::Device generic_to(const IValue& ivalue, _fake_type<c10::Device>) { return ivalue.toDevice(); }

inline c10::ScalarType generic_to(const IValue& ivalue, _fake_type<c10::ScalarType>) { return ivalue.toScalarType(); }

template <typename T>
c10::List<T> generic_to(const IValue& ivalue, _fake_type<c10::List<T>>) {
  return ivalue._PD_Items<c10::List<T>>();
}

template <typename Key, typename Value>
c10::Dict<Key, Value> generic_to(const IValue& ivalue, _fake_type<c10::Dict<Key, Value>>) {
  c10::Dict<Key, Value> dict;
  for (const IValue& entry : ivalue._PD_Get<IValue::_PD_Entries>())
    dict.insert(entry.to_tuple()[0].to<Key>(), entry.to_tuple()[1].to<Value>());
  return dict;
}

}  // namespace torch

// @last
namespace c10 {
using torch::intrusive_ptr;
using torch::IValue;
using torch::make_intrusive;
using intrusive_ptr_target = torch::CustomClassHolder;
}  // namespace c10
