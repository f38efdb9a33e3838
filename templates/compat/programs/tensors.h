// Makes the tensors of a test. Include it after the headers under test.
#pragma once

#include <vector>

namespace compat::test {

// A tensor of these values.
inline at::Tensor Of(const std::vector<double>& values,
                     at::ScalarType dtype,
                     const std::vector<int64_t>& shape) {
  const at::Tensor tensor =
      at::empty(shape, at::TensorOptions().dtype(at::kDouble));
  for (int64_t i = 0; i < tensor.numel(); ++i) {
    static_cast<double*>(tensor.data_ptr())[i] = values.at(i);
  }
  return tensor.toType(dtype);
}

// A vector of these values.
inline at::Tensor Of(const std::vector<double>& values,
                     at::ScalarType dtype = at::kFloat) {
  return Of(values, dtype, {static_cast<int64_t>(values.size())});
}

// A tensor of 0, 1, 2 and so on.
inline at::Tensor Seq(const std::vector<int64_t>& shape,
                      at::ScalarType dtype = at::kFloat) {
  size_t count = 1;
  for (const int64_t size : shape) count *= size;
  std::vector<double> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = i;
  return Of(values, dtype, shape);
}

}  // namespace compat::test
