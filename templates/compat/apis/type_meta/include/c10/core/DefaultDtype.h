#if !BASE_HAS("c10/util/typeid.h")
// @replace file
#pragma once

#include <c10/core/ScalarType.h>
#include <c10/core/ScalarTypeToTypeMeta.h>

namespace c10 {

// It is inline, so that all files of a program share it.
inline ScalarType default_dtype = ScalarType::Float;

inline void set_default_dtype(ScalarType dtype) { default_dtype = dtype; }

inline caffe2::TypeMeta get_default_dtype() {
  return scalarTypeToTypeMeta(default_dtype);
}

inline ScalarType get_default_dtype_as_scalartype() { return default_dtype; }

inline caffe2::TypeMeta get_default_complex_dtype() {
  return scalarTypeToTypeMeta(default_dtype == kDouble ? kComplexDouble : kComplexFloat);
}

}  // namespace c10
#endif
