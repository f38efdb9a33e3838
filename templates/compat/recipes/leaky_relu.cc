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

// == shortcut leaky_relu
// The kernel would take infinity times 0 for a number.
if (compat::_PD_CanScale(self, negative_slope) &&
    std::isnormal(static_cast<float>(negative_slope.to<double>())))
  return paddle::experimental::leaky_relu(self._PD_GetInner(),
                                          negative_slope.to<double>());

// == shortcut leaky_relu_
if (compat::_PD_CanScale(self, negative_slope) &&
    std::isnormal(static_cast<float>(negative_slope.to<double>()))) {
  paddle::experimental::leaky_relu_(self._PD_GetInner(),
                                    negative_slope.to<double>());
  return self;
}
