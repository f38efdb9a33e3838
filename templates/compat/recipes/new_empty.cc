// `empty`, with the input's dtype and device unless told otherwise.
// 调用 `empty`，默认沿用输入的 dtype 与设备

// == *
return at::empty(size, compat::_PD_OptionsLike(self, options));
