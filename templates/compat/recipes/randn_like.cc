// `randn`, with the input's dtype, device and layout unless told otherwise.
// 调用 `randn`，默认沿用输入的 dtype、设备与内存布局

// == randn_like.generator
const at::Tensor result =
    compat::_PD_EmptyLike(self, options.merge_memory_format(memory_format));
return compat::_PD_Copy(result,
                        at::randn(self.sizes(), generator, result.options()));

// == randn_like
return at::randn_like(self, std::nullopt, options, memory_format);
