// A view, with the diagonal as its last dim.
// 返回视图，对角线位于最后一维

// == *
dim1 = compat::_PD_WrapDim(dim1, self.dim());
dim2 = compat::_PD_WrapDim(dim2, self.dim());
TORCH_CHECK(dim1 != dim2,
            "diagonal dimensions cannot be identical ",
            dim1,
            ", ",
            dim2);
std::vector<int64_t> sizes, strides;
for (int64_t dim = 0; dim < self.dim(); ++dim) {
  if (dim == dim1 || dim == dim2) continue;
  sizes.push_back(self.size(dim));
  strides.push_back(self.stride(dim));
}
const int64_t row = std::max<int64_t>(-offset, 0),
              column = std::max<int64_t>(offset, 0);
const int64_t length =
    std::min(self.size(dim1) - row, self.size(dim2) - column);
sizes.push_back(std::max<int64_t>(length, 0));
strides.push_back(self.stride(dim1) + self.stride(dim2));
return compat::_PD_View(
    self,
    sizes,
    strides,
    length > 0 ? row * self.stride(dim1) + column * self.stride(dim2) : 0);
