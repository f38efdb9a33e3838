// A contiguous copy of `select`.
// 返回 `select` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::select(self, dim, index));
