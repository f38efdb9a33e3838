#pragma once

#include <c10/core/ScalarType.h>

#include "paddle/phi/api/include/tensor.h"

// Lets a class that derives from one of Paddle's element types stand in for it
// in `paddle::Tensor::data`, and the other way round in `Tensor::data_ptr`.
#define COMPAT_PADDLE_TWIN(Ours, Paddles)                                  \
  template <>                                                              \
  struct c10::CppTypeToScalarType<Paddles> : CppTypeToScalarType<Ours> {}; \
  template <>                                                              \
  inline Ours* paddle::Tensor::data<Ours>() {                              \
    return static_cast<Ours*>(data<Paddles>());                            \
  }                                                                        \
  template <>                                                              \
  inline const Ours* paddle::Tensor::data<Ours>() const {                  \
    return static_cast<const Ours*>(data<Paddles>());                      \
  }

COMPAT_PADDLE_TWIN(c10::Half, phi::dtype::float16)
COMPAT_PADDLE_TWIN(c10::BFloat16, phi::dtype::bfloat16)
