#if !BASE_HAS("c10/util/typeid.h")
#pragma once

#include <c10/core/ScalarType.h>
#include <c10/util/typeid.h>

#include <optional>

namespace c10 {

inline caffe2::TypeMeta scalarTypeToTypeMeta(ScalarType type) {
  return caffe2::TypeMeta::fromScalarType(type);
}

inline ScalarType typeMetaToScalarType(ScalarType type) { return type; }

inline std::optional<ScalarType> optTypeMetaToScalarType(std::optional<ScalarType> type) {
  return type;
}

}  // namespace c10
#endif
