// 2 to the power of each element.
// 计算 2 的各元素次幂

// == *
compat::_PD_Compute compute(
    {}, compat::_PD_FloatingType(self.scalar_type()), {self});
compute.use_float();
const auto x = compute.input(self);
return compute.pointwise_output(paddle::experimental::elementwise_pow(
    paddle::experimental::full_like(x, 2), x));
