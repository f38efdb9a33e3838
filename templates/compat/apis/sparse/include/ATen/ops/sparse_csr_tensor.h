#if !BASE_HAS("ATen/ops/sparse_csr_tensor.h")
#pragma once

#include <ATen/core/Tensor.h>

#include <memory>

#include "paddle/phi/core/sparse_csr_tensor.h"

namespace at {

inline at::Tensor sparse_csr_tensor(const at::Tensor& crow_indices, const at::Tensor& col_indices, const at::Tensor& values, at::IntArrayRef size, at::TensorOptions options) {
  TORCH_CHECK(!options.has_layout() || options.layout() == kSparseCsr, "expected the layout SparseCsr, but got ", options.layout());
  TORCH_CHECK(options.dtype() == values.scalar_type(), "dtype of values (", values.scalar_type(), ") must match dtype of sparse tensor (", options.dtype(), ")");
  TORCH_CHECK(size.size() == 2, "only a matrix can have the layout SparseCsr");
  const auto dense = [](const Tensor& part) {
    return static_cast<const phi::DenseTensor&>(*part.contiguous()._PD_GetInner().impl());
  };
  return paddle::Tensor(std::make_shared<phi::SparseCsrTensor>(dense(crow_indices), dense(col_indices), dense(values), common::make_ddim(size.vec())));
}

}  // namespace at
#endif
