// Paddle's kernel, after type promotion.
// 类型提升后调用 Paddle 的 kernel

// == *
TORCH_CHECK(!tensors.empty(), "stack expects a non-empty TensorList");
const auto type = compat::_PD_ResultType({tensors.begin(), tensors.end()});
auto sizes = tensors[0].sizes().vec();
dim = compat::_PD_WrapDim(dim, tensors[0].dim() + 1);
const int64_t outer =
    c10::multiply_integers(sizes.begin(), sizes.begin() + dim);
const int64_t inner =
    c10::multiply_integers(sizes.begin() + dim, sizes.end());
std::vector<paddle::Tensor> blocks;
for (const at::Tensor& tensor : tensors) {
  TORCH_CHECK(tensor.sizes() == sizes,
              "stack expects each tensor to be equal size, but got ",
              tensors[0].sizes(),
              " and ",
              tensor.sizes());
  blocks.push_back(
      compat::_PD_Cast(compat::_PD_Reshaped(tensor, {outer, inner}), type));
}
sizes.insert(sizes.begin() + dim, tensors.size());
if (outer * inner == 0) return compat::_PD_Reshaped(blocks[0], sizes);
if (compat::_PD_HasKernel("stack", blocks[0]))
  return compat::_PD_Reshaped(paddle::experimental::stack(blocks, 1), sizes);
for (paddle::Tensor& block : blocks) block = compat::_PD_Bits(block);
return compat::_PD_Reshaped(
    compat::_PD_Retyped(paddle::experimental::stack(blocks, 1), type), sizes);
