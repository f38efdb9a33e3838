// A contiguous copy of `detach`.
// 返回 `detach` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::detach(self));
