// A contiguous copy of `alias`.
// 返回 `alias` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::alias(self));
