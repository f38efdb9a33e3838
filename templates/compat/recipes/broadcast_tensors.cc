// `expand` of each tensor to the sizes that they broadcast to.
// 将每个 tensor `expand` 到共同的广播形状

// == *
std::vector<int64_t> sizes;
for (const at::Tensor& tensor : tensors)
  sizes = compat::_PD_BroadcastSizes(sizes, tensor.sizes());
std::vector<at::Tensor> results;
for (const at::Tensor& tensor : tensors)
  results.push_back(tensor.expand(sizes));
return results;
