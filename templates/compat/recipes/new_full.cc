// `full`, with the input's dtype and device unless told otherwise.
// 调用 `full`，默认沿用输入的 dtype 与设备

// == *
return at::full(size, fill_value, compat::_PD_OptionsLike(self, options));
