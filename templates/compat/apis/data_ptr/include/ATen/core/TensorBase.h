#if !BASE_HAS("c10/core/Storage.h", "ensureTensorHolder")
#include <type_traits>

#include "paddle/phi/core/dense_tensor.h"

namespace at {

class TensorBase {
 public:
  // @only
  void* data_ptr() const {
    TORCH_CHECK(defined(), "Cannot access data pointer of Tensor that doesn't have storage");
    if (!tensor_.is_dense_tensor()) return const_cast<void*>(tensor_.data());
    const auto& dense = static_cast<const phi::DenseTensor&>(*tensor_.impl());
    if (dense.numel() == 0) return nullptr;
    TORCH_CHECK(dense.initialized(), "The tensor's data is not allocated yet");
    return static_cast<char*>(dense.Holder()->ptr()) + dense.meta().offset;
  }

  template <typename T>
  T* data_ptr() const {
    constexpr auto wanted = c10::CppTypeToScalarType<std::remove_const_t<T>>::value;
    TORCH_CHECK(scalar_type() == wanted, "expected scalar type ", wanted, " but found ", scalar_type());
    return static_cast<T*>(data_ptr());
  }

  // @only
  const void* const_data_ptr() const { return data_ptr(); }

  template <typename T>
  const T* const_data_ptr() const {
    return data_ptr<T>();
  }

  // @only
  void* mutable_data_ptr() const { return data_ptr(); }

  template <typename T>
  T* mutable_data_ptr() const {
    return data_ptr<T>();
  }
};

}  // namespace at
#else
#include <type_traits>

#include "paddle/phi/core/dense_tensor.h"

namespace at {

class TensorBase {
 public:
  void* data_ptr() const {
    if (!defined()) return nullptr;
    if (!tensor_.is_dense_tensor()) return const_cast<void*>(tensor_.data());
    const auto& dense = static_cast<const phi::DenseTensor&>(*tensor_.impl());
    if (!dense.initialized()) return nullptr;
    return static_cast<char*>(dense.Holder()->ptr()) + dense.meta().offset;
  }

  template <typename T>
  T* mutable_data_ptr() const {
    constexpr auto wanted = c10::CppTypeToScalarType<std::remove_const_t<T>>::value;
    TORCH_CHECK(scalar_type() == wanted, "expected scalar type ", wanted, " but found ", scalar_type());
    return static_cast<T*>(data_ptr());
  }

  // @only
  const void* const_data_ptr() const { return data_ptr(); }

  template <typename T>
  const T* const_data_ptr() const {
    return mutable_data_ptr<T>();
  }
};

}  // namespace at
#endif
