// A contiguous copy of `t`.
// 返回 `t` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::t(self));
