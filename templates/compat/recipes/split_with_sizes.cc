// Views, one for each size.
// 按给定大小切分，返回视图

// == *
TORCH_CHECK(self.dim() > 0, "split expects at least a 1-dimensional tensor");
dim = compat::_PD_WrapDim(dim, self.dim());
compat::_PD_CheckSizes(split_sizes);
TORCH_CHECK(c10::sum_integers(split_sizes) == self.size(dim),
            "split_with_sizes expects split_sizes to sum exactly to ",
            self.size(dim),
            ", but got split_sizes=",
            split_sizes);
std::vector<at::Tensor> parts;
int64_t start = 0;
for (int64_t length : split_sizes) {
  parts.push_back(compat::_PD_Slice(self, dim, start, length));
  start += length;
}
return parts;
