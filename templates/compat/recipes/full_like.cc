// Keeps the input's dtype, device and layout unless told otherwise.
// 默认沿用输入的 dtype、设备与内存布局

// == *
return compat::_PD_FillChecked(
    compat::_PD_EmptyLike(self, options.merge_memory_format(memory_format)),
    fill_value);
