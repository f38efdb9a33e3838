// `clamp` of x + 3, over 6. Half and bfloat16 round once, at the end.
// 对 x + 3 调用 `clamp` 再除以 6；half / bfloat16 只在最后舍入一次

// == *
compat::_PD_CheckFloating("hardsigmoid", self.scalar_type());
compat::_PD_Compute compute({}, self.scalar_type(), {self});
compute.use_float();
const at::Tensor x = compute.input(self);
return compute.pointwise_output(at::div(at::clamp(at::add(x, 3), 0, 6), 6));
