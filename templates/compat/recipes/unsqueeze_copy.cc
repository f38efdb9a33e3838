// A contiguous copy of `unsqueeze`.
// 返回 `unsqueeze` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::unsqueeze(self, dim));
