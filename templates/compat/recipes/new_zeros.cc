// `zeros`, with the input's dtype and device unless told otherwise.
// 调用 `zeros`，默认沿用输入的 dtype 与设备

// == *
return at::zeros(size, compat::_PD_OptionsLike(self, options));
