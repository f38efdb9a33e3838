// Keeps the memory where it is large enough, and else the values in it.
// 原有内存足够时原地调整，否则重新分配并保留原有数据

// == helper
inline const at::Tensor& _PD_resize(const at::Tensor& self,
                                    at::IntArrayRef size,
                                    std::optional<at::MemoryFormat> format) {
  if (!format && self.sizes() == size) return self;
  const auto strides = compat::_PD_FormatStrides(
      size, format.value_or(at::MemoryFormat::Contiguous));
  const int64_t needed = compat::_PD_Extent(size, strides),
                held = compat::_PD_Capacity(self) -
                       compat::_PD_StorageOffset(self);
  at::Tensor memory = self;
  if (needed > std::max<int64_t>(held, 0)) {
    memory = compat::_PD_Empty({needed}, self.options());
    if (held > 0)
      compat::_PD_Copy(compat::_PD_Slice(memory, 0, 0, held),
                       compat::_PD_View(self, {held}, {1}));
  }
  compat::_PD_Dense(self) =
      compat::_PD_Dense(compat::_PD_View(memory, size, strides));
  return self;
}

// == resize_
return detail::_PD_resize(self, size, memory_format);

// == resize
return detail::_PD_resize(
    compat::_PD_Clone(self, at::MemoryFormat::Preserve), size, memory_format);

// == resize.out
at::Tensor target = out;
compat::_PD_CheckOutType(out, self.scalar_type());
compat::_PD_StoreOut(
    &target, compat::_PD_Contiguous(at::resize(self, size, memory_format)));
// So does libtorch's.
return self;
