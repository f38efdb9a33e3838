#pragma once

#include <ATen/ops/reshape.h>
#include <ATen/ops/sum.h>
#include <ATen/ops/to.h>
#include <utils/autograd_node.h>

#include <vector>

namespace compat {

// Sums a gradient over the dims that its input was broadcast along, and gives
// it the dtype of that input.
inline at::Tensor _PD_Fitted(at::Tensor grad, const _PD_Step& step, size_t input) {
  if (!grad.defined() || !step.wanted[input]) return {};
  const std::vector<int64_t>& sizes = step.inputs[input].sizes;
  const int64_t added = grad.dim() - static_cast<int64_t>(sizes.size());
  bool fits = added >= 0;
  std::vector<int64_t> dims;
  for (int64_t dim = 0; fits && dim < grad.dim(); ++dim) {
    if (dim >= added && sizes[dim - added] == grad.size(dim)) continue;
    fits = dim < added || sizes[dim - added] == 1;
    dims.push_back(dim);
  }
  TORCH_CHECK(fits, "Function ", step.name, " returned an invalid gradient at index ", input,
              " - got ", grad.sizes(), " but expected shape compatible with ", at::IntArrayRef(sizes));
  if (!dims.empty()) grad = at::reshape(at::sum(grad, dims), sizes);
  return grad.to(_PD_PhiDataTypeToAtenScalarType(step.inputs[input].dtype));
}

}  // namespace compat
