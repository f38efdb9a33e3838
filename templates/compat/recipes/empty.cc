// Takes every memory format.
// 支持所有 memory format

// == *
return compat::_PD_Empty(size, options.merge_memory_format(memory_format));

// == empty.out
TORCH_CHECK(
    !memory_format,
    "'memory_format' argument is incompatible with 'out' tensor argument");
return compat::_PD_StoreOut(&out, at::empty(size, out.options()));
