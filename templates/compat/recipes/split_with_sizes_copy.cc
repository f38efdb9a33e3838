// A contiguous copy of `split_with_sizes`.
// 返回 `split_with_sizes` 结果的连续拷贝

// == *
auto parts = at::split_with_sizes(self, split_sizes, dim);
for (at::Tensor& part : parts) part = compat::_PD_Clone(part);
return parts;
