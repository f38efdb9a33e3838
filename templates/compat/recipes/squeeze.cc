// A view. An empty list of dims changes nothing.
// 返回视图；dim 列表为空时不改变形状

// == squeeze.dims
const auto dims = compat::_PD_WrapDims(dim, self.dim());
std::vector<int> kept;
for (int i = 0; i < self.dim(); ++i) {
  if (self.size(i) != 1 || std::count(dims.begin(), dims.end(), i) == 0)
    kept.push_back(i);
}
return compat::_PD_Permute(self, kept);

// == squeeze.dim
return at::squeeze(self, at::IntArrayRef(dim));

// == squeeze
std::vector<int64_t> every(self.dim());
std::iota(every.begin(), every.end(), 0);
return at::squeeze(self, every);
