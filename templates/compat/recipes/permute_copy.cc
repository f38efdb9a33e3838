// A contiguous copy of `permute`.
// 返回 `permute` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::permute(self, dims));
