// Mixed dtypes promote, and a tensor of shape (0,) fits any other.
// 混合 dtype 做类型提升；形状为 (0,) 的 tensor 可与任意 tensor 拼接

// == *
TORCH_CHECK(!tensors.empty(),
            "torch.cat(): expected a non-empty list of Tensors");
std::vector<at::Tensor> kept;
for (const at::Tensor& tensor : tensors) {
  TORCH_CHECK(tensor.dim() > 0,
              "zero-dimensional tensor cannot be concatenated");
  if (tensor.dim() > 1 || tensor.numel() > 0) kept.push_back(tensor);
}
const auto type = compat::_PD_ResultType({tensors.begin(), tensors.end()});
if (kept.empty())
  return compat::_PD_Empty({0}, tensors[0].options().dtype(type));
dim = compat::_PD_WrapDim(dim, kept[0].dim());
auto sizes = kept[0].sizes().vec();
int64_t length = 0;
std::vector<paddle::Tensor> blocks;
for (const at::Tensor& tensor : kept) {
  TORCH_CHECK(tensor.dim() == kept[0].dim(),
              "Tensors must have same number of dimensions: got ",
              kept[0].dim(),
              " and ",
              tensor.dim());
  sizes[dim] = tensor.size(dim);
  TORCH_CHECK(tensor.sizes() == sizes,
              "Sizes of tensors must match except in dimension ",
              dim,
              ", but got ",
              kept[0].sizes(),
              " and ",
              tensor.sizes());
  length += sizes[dim];
  if (tensor.numel() > 0)
    blocks.push_back(compat::_PD_Cast(tensor._PD_GetInner(), type));
}
sizes[dim] = length;
if (blocks.empty())
  return compat::_PD_Empty(sizes, kept[0].options().dtype(type));
if (compat::_PD_HasKernel("concat", blocks[0]))
  return paddle::experimental::concat(blocks, dim);
for (paddle::Tensor& block : blocks) block = compat::_PD_Bits(block);
return compat::_PD_Retyped(paddle::experimental::concat(blocks, dim), type);
