#include <ATen/core/DeprecatedTypeProperties.h>

namespace at {

class Tensor {
 public:
  Tensor toType(ScalarType t) const { return to(t); }

  Tensor cpu() const { return to(at::device(kCPU)); }

#if !BASE_HAS("ATen/core/TensorBody.h", "Tensor cuda() const")
  Tensor cuda() const { return is_cuda() ? *this : to(at::device(kCUDA)); }
#endif

  const DeprecatedTypeProperties type() const {
    return {defined() ? device().type() : kCPU, layout(), scalar_type()};
  }
};

}  // namespace at
