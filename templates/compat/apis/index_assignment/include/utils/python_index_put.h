#pragma once

#include <ATen/TensorIndexing.h>
#include <ATen/core/Tensor.h>
#include <utils/op_check_no_overlap.h>
#include <utils/op_empty.h>
#include <utils/python_index.h>

namespace at {

inline Tensor& Tensor::index_put_(ArrayRef<at::indexing::TensorIndex> indices, Tensor const& rhs) {
  TORCH_CHECK(rhs.defined(), "Cannot assign an undefined tensor");
  // As in Python, `t[False] = x` does not even look at the sizes of `x`.
  if (indices.size() == 1 && indices[0].is_boolean() && !indices[0].boolean()) return *this;
  const compat::_PD_PythonIndex index(*this, indices);
  // Leading dims of length 1 do not count against the target's rank.
  Tensor values = rhs;
  while (values.dim() > 0 && values.size(0) == 1) values = values.select(0, 0);
  if (index.picks().empty() || (indices.size() == 1 && indices[0].is_boolean())) {
    index.view().copy_(values);
  } else {
    if (values.numel() > 1) compat::_PD_CheckNoOverlap(index.view(), {values});
    index.view().index_put_(index.picks(), values);
  }
  return *this;
}

inline Tensor& Tensor::index_put_(ArrayRef<at::indexing::TensorIndex> indices, const Scalar& v) {
  TORCH_CHECK(defined(), "Cannot index an undefined tensor");
  // On the CPU, the number can go to any device's kernel without a wait.
  return index_put_(indices, compat::_PD_Empty({}, scalar_type()).fill_(v));
}

inline Tensor& Tensor::index_put_(std::initializer_list<at::indexing::TensorIndex> indices, Tensor const& rhs) {
  return index_put_(ArrayRef<at::indexing::TensorIndex>(indices), rhs);
}

inline Tensor& Tensor::index_put_(std::initializer_list<at::indexing::TensorIndex> indices, const Scalar& v) {
  return index_put_(ArrayRef<at::indexing::TensorIndex>(indices), v);
}

}  // namespace at
