#if !BASE_HAS("c10/core/Storage.h", "ensureTensorHolder")
#include <utils/op_empty.h>

#include <algorithm>

// @first
namespace at::detail {

template <typename T>
Tensor _PD_tensor(ArrayRef<T> values, const TensorOptions& options) {
  const ScalarType type = options.dtype();
  TORCH_CHECK(isComplexType(type) || (!isComplexType(CppTypeToScalarType<T>::value) && type != kBool && !isReducedFloatingType(type) && !isBarebonesUnsignedType(type)),
              "at::tensor is not implemented for '", type, "'");
  const Tensor host = compat::_PD_Empty(static_cast<int64_t>(values.size()), CppTypeToScalarType<T>::value);
  std::copy(values.begin(), values.end(), static_cast<T*>(host.data_ptr()));
  return host.to(options.dtype(type));
}

}  // namespace at::detail

namespace at {

#define TENSOR(T, S)                                                     \
  inline Tensor tensor(ArrayRef<T> values, const TensorOptions& options) { \
    return detail::_PD_tensor(values, options);                          \
  }                                                                      \
  inline Tensor tensor(std::initializer_list<T> values,                  \
                       const TensorOptions& options) {                   \
    return at::tensor(ArrayRef<T>(values), options);                     \
  }                                                                      \
  inline Tensor tensor(T value, const TensorOptions& options) {          \
    return at::tensor(ArrayRef<T>(value), options);                      \
  }                                                                      \
  inline Tensor tensor(ArrayRef<T> values) {                             \
    return at::tensor(std::move(values), at::dtype(k##S));               \
  }                                                                      \
  inline Tensor tensor(std::initializer_list<T> values) {                \
    return at::tensor(ArrayRef<T>(values));                              \
  }                                                                      \
  inline Tensor tensor(T value) { return at::tensor(ArrayRef<T>(value)); }

}  // namespace at
#endif
