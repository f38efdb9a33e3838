// A contiguous copy of `expand`.
// 返回 `expand` 结果的连续拷贝

// == *
return compat::_PD_Clone(self.expand(size, implicit));
