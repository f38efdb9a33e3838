// A contiguous copy of `squeeze`.
// 返回 `squeeze` 结果的连续拷贝

// == squeeze_copy
return compat::_PD_Clone(at::squeeze(self));

// == *
return compat::_PD_Clone(at::squeeze(self, dim));
