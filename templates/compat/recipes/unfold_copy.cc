// A contiguous copy of `unfold`.
// 返回 `unfold` 结果的连续拷贝

// == *
return compat::_PD_Clone(self.unfold(dimension, size, step));
