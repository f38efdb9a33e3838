// Replaces the values up to the threshold.
// 不超过阈值的元素替换为给定值

// == *
const auto type = self.scalar_type();
TORCH_CHECK(type != at::kBool, "threshold is not implemented for Bool");
compat::_PD_CheckFits(threshold,
                      c10::isReducedFloatingType(type) ? at::kFloat : type);
compat::_PD_CheckFits(value, type);
const compat::_PD_Compute compute({"where"}, type, {self});
const auto x = compute.input(self), limit = c10::isFloatingType(type)
                                                ? compute.constant(threshold)
                                                : compute.input(threshold);
return compute.pointwise_output(compat::_PD_Where(
    paddle::experimental::less_equal(x, limit), compute.input(value), x));
