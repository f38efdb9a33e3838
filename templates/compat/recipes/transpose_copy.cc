// A contiguous copy of `transpose`.
// 返回 `transpose` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::transpose(self, dim0, dim1));
