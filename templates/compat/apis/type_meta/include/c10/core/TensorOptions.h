#if !BASE_HAS("c10/util/typeid.h")
#include <c10/core/ScalarTypeToTypeMeta.h>

namespace c10 {
struct TensorOptions {
  // @after TensorOptions
  /* implicit */ TensorOptions(caffe2::TypeMeta dtype)  // NOLINT
      : TensorOptions(dtype.toScalarType()) {}

  caffe2::TypeMeta dtype() const noexcept {
    return scalarTypeToTypeMeta(dtype_or_default(dtype_opt()));
  }
};
}  // namespace c10
#endif
