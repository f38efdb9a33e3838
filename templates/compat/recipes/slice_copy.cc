// A contiguous copy of `slice`.
// 返回 `slice` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::slice(self, dim, start, end, step));
