// Views of each vector, expanded over the others' dims.
// 返回每个向量沿其余维度扩展后的视图

// == meshgrid.indexing
TORCH_CHECK(!tensors.empty(), "meshgrid expects a non-empty TensorList");
TORCH_CHECK(
    indexing == "ij" || indexing == "xy",
    "meshgrid: indexing must be one of \"xy\" or \"ij\", but received: ",
    indexing);
const auto dim_of = [&](size_t i) {
  return indexing == "xy" && tensors.size() > 1 && i < 2 ? 1 - i : i;
};
std::vector<int64_t> sizes(tensors.size());
for (size_t i = 0; i < tensors.size(); ++i) {
  TORCH_CHECK(tensors[i].dim() <= 1,
              "meshgrid: Expected 0D or 1D tensor in the tensor list");
  TORCH_CHECK(tensors[i].scalar_type() == tensors[0].scalar_type(),
              "meshgrid expects all tensors to have the same dtype");
  sizes[dim_of(i)] = tensors[i].numel();
}
std::vector<at::Tensor> grids;
for (size_t i = 0; i < tensors.size(); ++i) {
  std::vector<int64_t> strides(sizes.size(), 0);
  if (tensors[i].dim() == 1) strides[dim_of(i)] = tensors[i].stride(0);
  grids.push_back(compat::_PD_View(tensors[i], sizes, strides));
}
return grids;

// == meshgrid
return at::meshgrid(tensors, "ij");
