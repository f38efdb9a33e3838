// `cat`, along a new dim.
// 先 `unsqueeze` 再 `cat`

// == *
TORCH_CHECK(!tensors.empty(), "stack expects a non-empty TensorList");
std::vector<at::Tensor> slices;
for (const at::Tensor& tensor : tensors) {
  TORCH_CHECK(tensor.sizes() == tensors[0].sizes(),
              "stack expects each tensor to be equal size, but got ",
              tensors[0].sizes(),
              " and ",
              tensor.sizes());
  slices.push_back(at::unsqueeze(tensor, dim));
}
return at::cat(slices, dim);
