#include <ATen/core/DeprecatedTypeProperties.h>

namespace at {

class Tensor {
 public:
  Tensor toType(ScalarType t) const { return to(t); }

  Tensor cpu() const { return to(at::device(kCPU)); }

#if !BASE_HAS("ATen/core/TensorBody.h", "Tensor cuda() const")
  Tensor cuda() const { return is_cuda() ? *this : to(at::device(kCUDA)); }
#endif

#if !BASE_HAS("ATen/core/TensorBody.h", "Tensor pin_memory(")
  at::Tensor pin_memory(::std::optional<at::Device> device = ::std::nullopt) const {
    TORCH_CHECK(device.value_or(kCUDA).is_cuda(), "Only CUDA can pin memory");
    TORCH_CHECK(this->device().is_cpu(), "Only dense CPU tensors can be pinned");
    if (tensor_.is_gpu_pinned()) return *this;
    return contiguous().tensor_.copy_to(phi::GPUPinnedPlace(), /*blocking=*/true);
  }
#endif

  const DeprecatedTypeProperties type() const {
    return {defined() ? device().type() : kCPU, layout(), scalar_type()};
  }
};

}  // namespace at
