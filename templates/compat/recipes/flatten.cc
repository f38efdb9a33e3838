// `reshape`, with a run of dims merged.
// 调用 `reshape` 合并连续的若干维度

// == *
start_dim = compat::_PD_WrapDim(start_dim, self.dim());
end_dim = compat::_PD_WrapDim(end_dim, self.dim());
TORCH_CHECK(
    start_dim <= end_dim,
    "flatten() has invalid args: start_dim cannot come after end_dim");
if (self.dim() == 0) return at::reshape(self, {1});
auto sizes = self.sizes().vec();
sizes[end_dim] = c10::multiply_integers(
    self.sizes().slice(start_dim, end_dim - start_dim + 1));
sizes.erase(sizes.begin() + start_dim, sizes.begin() + end_dim);
return at::reshape(self, sizes);
