// A contiguous copy of `as_strided`.
// 返回 `as_strided` 结果的连续拷贝

// == *
return compat::_PD_Clone(at::as_strided(self, size, stride, storage_offset));
