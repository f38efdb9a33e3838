// Computes in double on the CPU only, where Paddle's float kernel reaches 1 too early.
// Paddle 的 CPU float kernel 过早饱和到 1，因此仅在 CPU 上用 double 计算

// == *
compat::_PD_Compute compute(
    {"tanh"}, compat::_PD_FloatingType(self.scalar_type()), {self});
compute.use_double_on_cpu();
return compute.pointwise_output(
    paddle::experimental::tanh(compute.input(self)));
