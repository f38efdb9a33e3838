#include <torch/detail/TensorDataContainer.h>

namespace torch {

// @last
inline at::Tensor tensor(detail::TensorDataContainer tensor_data_container, const at::TensorOptions& options = {}) {
  return tensor_data_container.convert_to_tensor(options);
}

}  // namespace torch
