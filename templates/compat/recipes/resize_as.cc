// `resize_` to the other tensor's sizes.
// 按另一个 tensor 的尺寸调用 `resize_`

// == resize_as_
if (memory_format != at::MemoryFormat::Preserve)
  return self.resize_(the_template.sizes(), memory_format);
self.resize_(the_template.sizes());
const at::Tensor model = compat::_PD_EmptyLike(the_template);
compat::_PD_Dense(self) =
    compat::_PD_Dense(compat::_PD_View(self, model.sizes(), model.strides()));
return self;

// == resize_as
const at::Tensor result = compat::_PD_Clone(self, at::MemoryFormat::Preserve);
return at::resize_as_(result, the_template, memory_format);

// == resize_as.out
at::Tensor target = out;
compat::_PD_CheckOutType(out, self.scalar_type());
compat::_PD_StoreOut(
    &target,
    compat::_PD_Contiguous(at::resize_as(self, the_template, memory_format)));
// So does libtorch's.
return self;
