// Takes every memory format, and copies only when it must.
// 支持所有 memory format；仅在必要时拷贝

// == *
if (compat::_PD_HasFormat(self, memory_format)) return self;
TORCH_CHECK(
    memory_format != at::MemoryFormat::Preserve,
    "preserve memory format is unsupported by the contiguous operator");
return compat::_PD_Clone(self, memory_format);
