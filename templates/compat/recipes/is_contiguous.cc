// Takes every memory format, and ignores the strides of dims of size 1.
// 支持所有 memory format；大小为 1 的维度不检查 stride

// == *
return compat::_PD_HasFormat(self, memory_format);
