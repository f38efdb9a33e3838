// `select` of each position in a dim.
// 对某一维度的每个位置调用 `select`

// == *
TORCH_CHECK(self.dim() > 0, "unbind() cannot be applied to a 0-dim tensor.");
dim = compat::_PD_WrapDim(dim, self.dim());
std::vector<at::Tensor> parts;
for (int64_t i = 0; i < self.size(dim); ++i)
  parts.push_back(at::select(self, dim, i));
return parts;
