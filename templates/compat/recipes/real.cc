// A real tensor is its own real part, and a complex one gives a view.
// 实数 tensor 返回其自身；复数 tensor 返回视图

// == *
const auto type = self.scalar_type();
if (!c10::isComplexType(type)) return self;
if (!compat::_PD_HasStrideKernels())
  return paddle::experimental::real(self._PD_GetInner());
auto strides = self.strides().vec();
for (int64_t& stride : strides) stride *= 2;
return compat::_PD_View(
    compat::_PD_Retyped(self,
                        type == at::kComplexFloat ? at::kFloat : at::kDouble),
    self.sizes(),
    strides);
