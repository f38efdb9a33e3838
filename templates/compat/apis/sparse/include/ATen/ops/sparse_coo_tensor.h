#if !BASE_HAS("ATen/ops/sparse_coo_tensor.h")
#pragma once

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "paddle/phi/api/include/sparse_api.h"
#include "paddle/phi/core/sparse_coo_tensor.h"
#include "paddle/phi/core/sparse_csr_tensor.h"

namespace at::detail {

inline const phi::SparseCooTensor& _PD_coo(const paddle::Tensor& tensor) {
  TORCH_CHECK(tensor.defined() && tensor.is_sparse_coo_tensor(), "expected a sparse tensor in the COO layout");
  return static_cast<const phi::SparseCooTensor&>(*tensor.impl());
}

}  // namespace at::detail

namespace at {

// As in libtorch, the result has the dtype of `values`, whatever `options` say.
inline at::Tensor sparse_coo_tensor(const at::Tensor& indices, const at::Tensor& values, at::IntArrayRef size, at::TensorOptions options = {}, ::std::optional<bool> is_coalesced = ::std::nullopt) {
  TORCH_CHECK(!options.has_layout() || options.layout() == kSparse, "expected the layout Sparse, but got ", options.layout());
  TORCH_CHECK(indices.dim() == 2 && indices.scalar_type() == kLong, "indices must be a matrix of int64");
  const size_t sparse_dim = indices.size(0);
  TORCH_CHECK(values.dim() > 0 && values.size(0) == indices.size(1) && sparse_dim <= size.size() && values.sizes().slice(1) == size.slice(sparse_dim),
              "indices of sizes ", indices.sizes(), " and values of sizes ", values.sizes(), " do not fit the sizes ", size);
  const Tensor places = indices.contiguous(), numbers = values.contiguous();
  const auto made = std::make_shared<phi::SparseCooTensor>(
      static_cast<const phi::DenseTensor&>(*places._PD_GetInner().impl()),
      static_cast<const phi::DenseTensor&>(*numbers._PD_GetInner().impl()),
      common::make_ddim(size.vec()));
  made->SetCoalesced(is_coalesced.value_or(values.size(0) < 2));
  return paddle::Tensor(made);
}

// Each dim is as long as its largest index needs.
inline at::Tensor sparse_coo_tensor(const at::Tensor& indices, const at::Tensor& values, at::TensorOptions options = {}, ::std::optional<bool> is_coalesced = ::std::nullopt) {
  TORCH_CHECK(indices.dim() == 2 && values.dim() > 0, "indices must be a matrix, and values must have a dim");
  const Tensor host = indices.to(kCPU).contiguous();
  std::vector<int64_t> size(host.size(0));
  for (int64_t i = 0; i < host.numel(); ++i) {
    const int64_t index = host.data_ptr<int64_t>()[i];
    TORCH_CHECK(index >= 0, "found the negative index ", index);
    int64_t& length = size[i / host.size(1)];
    length = std::max(length, index + 1);
  }
  size.insert(size.end(), values.sizes().begin() + 1, values.sizes().end());
  return sparse_coo_tensor(indices, values, size, options, is_coalesced);
}

inline bool Tensor::is_coalesced() const {
  return detail::_PD_coo(tensor_).coalesced();
}

inline at::Tensor Tensor::coalesce() const {
  if (is_coalesced()) return *this;
  const auto result = paddle::experimental::sparse::coalesce(tensor_);
  static_cast<phi::SparseCooTensor&>(*result.impl()).SetCoalesced(true);
  return result;
}

inline at::Tensor Tensor::_indices() const {
  return paddle::Tensor(std::make_shared<phi::DenseTensor>(detail::_PD_coo(tensor_).indices()));
}

inline at::Tensor Tensor::_values() const {
  return paddle::Tensor(std::make_shared<phi::DenseTensor>(detail::_PD_coo(tensor_).values()));
}

inline int64_t Tensor::_nnz() const {
  if (!is_sparse_csr()) return _values().size(0);
  return static_cast<const phi::SparseCsrTensor&>(*tensor_.impl()).nnz();
}

}  // namespace at
#elif !BASE_HAS("ATen/core/TensorBody.h", "_indices() const")
#include <memory>

namespace at {

inline at::Tensor Tensor::_indices() const {
  TORCH_CHECK(layout() == kSparse, "expected a sparse tensor in the COO layout");
  const auto& coo = static_cast<const phi::SparseCooTensor&>(*tensor_.impl());
  return paddle::Tensor(std::make_shared<phi::DenseTensor>(coo.indices()));
}

}  // namespace at
#endif
