// Calls an ATen function or method with a case's values.
#pragma once

#include <ATen/core/Tensor.h>

#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "call.h"

namespace opferry {

// Owns one converted argument until the call has returned.
template <class T>
struct Argument;

template <>
struct Argument<at::Tensor> {
  explicit Argument(Value& from) : value(from.tensor) { from.address = &value; }
  at::Tensor value;
};

template <>
struct Argument<bool> {
  explicit Argument(Value& from) : value(from.integer) {}
  bool value;
};

template <>
struct Argument<int64_t> {
  explicit Argument(Value& from) : value(from.integer) {}
  int64_t value;
};

template <>
struct Argument<double> {
  explicit Argument(Value& from)
      : value(from.tag == kFloat ? from.real : from.integer) {}
  double value;
};

template <>
struct Argument<std::string_view> {
  explicit Argument(Value& from) : value(from.text) {}
  std::string_view value;
};

template <>
struct Argument<at::Scalar> {
  explicit Argument(Value& from)
      : value(from.tag == kFloat  ? at::Scalar(from.real)
              : from.tag == kBool ? at::Scalar(from.integer != 0)
                                  : at::Scalar(from.integer)) {}
  at::Scalar value;
};

template <>
struct Argument<at::ScalarType> {
  // The order of `DType` in values.py.
  static constexpr at::ScalarType kTypes[] = {
      at::kBool, at::kByte, at::kChar,     at::kShort, at::kInt,
      at::kLong, at::kHalf, at::kBFloat16, at::kFloat, at::kDouble};
  explicit Argument(Value& from) : value(kTypes[from.integer]) {}
  at::ScalarType value;
};

template <>
struct Argument<at::IntArrayRef> {
  explicit Argument(Value& from) {
    for (const Value& item : from.items) items.push_back(item.integer);
    value = items;
  }
  std::vector<int64_t> items;
  at::IntArrayRef value;
};

template <class Optional, class T>
struct OptionalArgument {
  explicit OptionalArgument(Value& from) : present(from) {
    if (from.tag != kNone) value = Optional(present.value);
  }
  Argument<T> present;
  Optional value;
};

template <class T>
struct Argument<std::optional<T>> : OptionalArgument<std::optional<T>, T> {
  using OptionalArgument<std::optional<T>, T>::OptionalArgument;
};

template <class T>
struct Argument<c10::OptionalArrayRef<T>>
    : OptionalArgument<c10::OptionalArrayRef<T>, c10::ArrayRef<T>> {
  using OptionalArgument<c10::OptionalArrayRef<T>,
                         c10::ArrayRef<T>>::OptionalArgument;
};

// Makes a temporary's value an lvalue, for as long as the temporary lives.
template <class T>
auto& pass(Argument<T>&& argument) {
  return argument.value;
}

inline Value result(at::Tensor&& tensor) {
  Value value;
  value.tag = kTensor;
#if USE_PADDLE_API
  value.tensor = tensor._PD_GetInner();
#else
  value.tensor = tensor;
#endif
  return value;
}

inline Value result(const at::Tensor& tensor) {
  Value value = result(at::Tensor(tensor));
  value.address = &tensor;
  return value;
}

template <class R, class... P, size_t... I>
void apply(Call& call, R (*function)(P...), std::index_sequence<I...>) {
  call.result =
      result(function(pass(Argument<std::decay_t<P>>(call.arguments[I]))...));
}

template <class R, class... P, size_t... I>
void apply(Call& call,
           R (at::Tensor::*method)(P...) const,
           std::index_sequence<I...>) {
  Argument<at::Tensor> self(call.arguments[0]);
  call.result = result((self.value.*method)(
      pass(Argument<std::decay_t<P>>(call.arguments[I + 1]))...));
}

}  // namespace opferry
