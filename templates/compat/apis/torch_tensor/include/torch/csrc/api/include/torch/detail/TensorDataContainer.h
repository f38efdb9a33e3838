#pragma once

#include <ATen/ATen.h>
#include <utils/op_empty.h>

#include <initializer_list>
#include <vector>

namespace torch::detail {

// The argument of `torch::tensor`: a number, a vector, or nested lists.
class TensorDataContainer {
 public:
  TensorDataContainer() : sizes_{0}, type_(at::kFloat) {}

#define COMPAT_FROM_NUMBERS(T, S)                                   \
  TensorDataContainer(T value) /* NOLINT */ : type_(at::k##S), numbers_{at::Scalar(value)} {} \
  TensorDataContainer(at::ArrayRef<T> values) /* NOLINT */          \
      : type_(at::k##S), vector_(at::tensor(values, type_ == at::kBool ? at::kByte : type_)) {}
  AT_FORALL_SCALAR_TYPES_AND3(Bool, Half, BFloat16, COMPAT_FROM_NUMBERS)
  AT_FORALL_COMPLEX_TYPES(COMPAT_FROM_NUMBERS)
#undef COMPAT_FROM_NUMBERS

  template <typename T>
  TensorDataContainer(const std::vector<T>& values)  // NOLINT
      : TensorDataContainer(at::ArrayRef<T>(values)) {}

  TensorDataContainer(std::initializer_list<TensorDataContainer> parts) : TensorDataContainer() {
    if (parts.size() == 0) return;
    const TensorDataContainer& first = *parts.begin();
    for (const TensorDataContainer& part : parts) {
      TORCH_CHECK(!part.vector_.defined(), "A list cannot hold a vector");
      TORCH_CHECK(part.sizes_ == first.sizes_, "Expected all sub-lists to have sizes: ", at::IntArrayRef(first.sizes_), ", but got one with sizes: ", at::IntArrayRef(part.sizes_));
      TORCH_CHECK(part.type_ == first.type_, "Expected all elements of the tensor to have the same scalar type: ", first.type_, ", but got element of scalar type: ", part.type_);
      numbers_.insert(numbers_.end(), part.numbers_.begin(), part.numbers_.end());
    }
    type_ = first.type_;
    sizes_ = first.sizes_;
    sizes_.insert(sizes_.begin(), static_cast<int64_t>(parts.size()));
  }

  at::Tensor convert_to_tensor(at::TensorOptions options) const {
    if (!options.has_dtype()) options = options.dtype(PythonsType());
    const at::ScalarType type = c10::typeMetaToScalarType(options.dtype());
    if (!vector_.defined()) return Numbers(type).to(options);
    TORCH_CHECK(!c10::isComplexType(type_) || c10::isComplexType(type), "complex numbers cannot be cast to ", type);
    return vector_.to(options);
  }

 private:
  at::ScalarType PythonsType() const {
    if (type_ == at::kFloat || type_ == at::kDouble) return c10::get_default_dtype_as_scalartype();
    return type_ == at::kInt ? at::kLong : type_;
  }

  // It throws if `type` cannot hold one of them.
  at::Tensor Numbers(at::ScalarType type) const {
    switch (type) {
#define COMPAT_NUMBERS_CASE(T, S) \
  case at::k##S:                  \
    return NumbersAs<T>();
      AT_FORALL_SCALAR_TYPES_AND(Bool, COMPAT_NUMBERS_CASE)
      AT_FORALL_COMPLEX_TYPES(COMPAT_NUMBERS_CASE)
#undef COMPAT_NUMBERS_CASE
      default:
        return c10::isFloatingType(type) ? NumbersAs<double>() : NumbersAs<int64_t>();
    }
  }

  template <typename T>
  at::Tensor NumbersAs() const {
    const at::Tensor host = compat::_PD_Empty(sizes_, c10::CppTypeToScalarType<T>::value);
    T* next = static_cast<T*>(host.data_ptr());
    for (const at::Scalar& number : numbers_) *next++ = number._PD_Checked<T>();
    return host;
  }

  std::vector<int64_t> sizes_;
  at::ScalarType type_;
  std::vector<at::Scalar> numbers_;
  at::Tensor vector_;
};

}  // namespace torch::detail
