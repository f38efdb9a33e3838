// `rand`, with the input's dtype, device and layout unless told otherwise.
// 调用 `rand`，默认沿用输入的 dtype、设备与内存布局

// == rand_like.generator
const at::Tensor result =
    compat::_PD_EmptyLike(self, options.merge_memory_format(memory_format));
return compat::_PD_Copy(result,
                        at::rand(self.sizes(), generator, result.options()));

// == rand_like
return at::rand_like(self, std::nullopt, options, memory_format);
