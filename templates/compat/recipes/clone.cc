// Keeps the input's layout unless told otherwise.
// 默认保持输入的内存布局

// == *
return compat::_PD_Clone(self,
                         memory_format.value_or(at::MemoryFormat::Preserve));
