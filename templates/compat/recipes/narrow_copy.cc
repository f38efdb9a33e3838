// A contiguous copy of `narrow`.
// 返回 `narrow` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::narrow(self, dim, start, length));
