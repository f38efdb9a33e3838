// `view`, with one dim split.
// 调用 `view` 将一个维度拆分为多个

// == *
TORCH_CHECK(self.dim() > 0, "unflatten: a 0-dim tensor has no dim to split");
dim = compat::_PD_WrapDim(dim, self.dim());
TORCH_CHECK(!sizes.empty(), "unflatten: sizes must be non-empty");
const auto parts = compat::_PD_InferSize(sizes, self.size(dim));
auto shape = self.sizes().vec();
shape.insert(shape.erase(shape.begin() + dim), parts.begin(), parts.end());
return self.view(shape);
