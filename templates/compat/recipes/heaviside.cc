// Takes the value where the input is 0.
// 输入为 0 处取 `values`

// == *
compat::_PD_CheckSameType(self, values);
const compat::_PD_Compute compute(
    {"where"}, self.scalar_type(), {self, values});
const auto x = compute.input(self);
const auto step = compute.rounded(
    paddle::experimental::greater_than(x, compute.constant(0)));
return compute.pointwise_output(compat::_PD_Where(
    compat::_PD_Cast(x, at::kBool), step, compute.input(values)));
