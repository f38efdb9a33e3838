// A contiguous copy of `diagonal`.
// 返回 `diagonal` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::diagonal(self, offset, dim1, dim2));
