// Broadcasts first, which Paddle's kernel does not do.
// 先做广播（Paddle 的 kernel 不支持广播）

// == *
compat::_PD_Compute compute(
    {},
    compat::_PD_FloatingType(compat::_PD_ResultType(self, other)),
    {self, other});
compute.use_float();
const auto sizes = compat::_PD_BroadcastSizes(self.sizes(), other.sizes());
const auto whole = [&](const at::Tensor& x) {
  return compat::_PD_Reshaped(compat::_PD_Expand(compute.input(x), sizes),
                              sizes);
};
return compute.pointwise_output(
    paddle::experimental::atan2(whole(self), whole(other)));
