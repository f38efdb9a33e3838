// `empty_strided`, with the input's dtype and device unless told otherwise.
// 调用 `empty_strided`，默认沿用输入的 dtype 与设备

// == *
return at::empty_strided(
    size, stride, compat::_PD_OptionsLike(self, options));
