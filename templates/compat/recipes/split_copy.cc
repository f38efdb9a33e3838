// A contiguous copy of `split`.
// 返回 `split` 结果的连续拷贝

// == *
auto parts = at::split(self, split_size, dim);
for (at::Tensor& part : parts) part = compat::_PD_Clone(part);
return parts;

// == split_copy.Tensor_out
const auto parts = at::split(self, split_size, dim);
TORCH_CHECK(out.size() == parts.size(),
            "split_copy expected an out= argument of size ",
            parts.size(),
            ", got size ",
            out.size());
for (size_t i = 0; i < parts.size(); ++i) compat::_PD_Copy(out[i], parts[i]);
