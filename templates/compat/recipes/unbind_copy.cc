// A contiguous copy of `unbind`.
// 返回 `unbind` 结果的连续拷贝

// == *
auto parts = at::unbind(self, dim);
for (at::Tensor& part : parts) part = compat::_PD_Clone(part);
return parts;
