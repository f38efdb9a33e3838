// Scales the values below 0. Half and bfloat16 round once, at the end.
// 对负数乘以斜率；half / bfloat16 只在最后舍入一次

// == *
compat::_PD_CheckFloating("leaky_relu", self.scalar_type());
compat::_PD_Compute compute({}, self.scalar_type(), {self});
compute.use_float();
const auto x = compute.input(self);
compat::_PD_CheckFits(negative_slope, compute.wide_type());
return compute.pointwise_output(compat::_PD_Where(
    paddle::experimental::greater_than(x, compute.constant(0)),
    x,
    paddle::experimental::multiply(x, compute.constant(negative_slope))));
