// A contiguous copy of `view`.
// 返回 `view` 结果的连续拷贝

// == view_copy
return compat::_PD_Clone(self).view(size);

// == view_copy.dtype
// Any byte but 0 becomes a proper `true`.
const at::Tensor bits = self.view(dtype == at::kBool ? at::kByte : dtype);
return compat::_PD_Copy(
    compat::_PD_Empty(bits.sizes(), self.options().dtype(dtype)), bits);
