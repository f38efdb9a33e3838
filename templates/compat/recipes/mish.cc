// x times `tanh` of `softplus`. Half and bfloat16 round once, at the end.
// x 乘以 `softplus` 的 `tanh`；half / bfloat16 只在最后舍入一次

// == *
compat::_PD_CheckFloating("mish", self.scalar_type());
compat::_PD_Compute compute({}, self.scalar_type(), {self});
compute.use_float();
const auto x = compute.input(self);
const auto gate = at::tanh(at::softplus(x))._PD_GetInner();
// Paddle's exp never quite reaches 0.
const auto shut = paddle::experimental::less_than(x, compute.constant(-104));
return compute.pointwise_output(paddle::experimental::multiply(
    x, compat::_PD_Where(shut, compute.constant(0), gate)));
