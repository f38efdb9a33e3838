// Zeroes the values within `lambd` of 0.
// 绝对值不超过 `lambd` 的元素置 0

// == *
compat::_PD_CheckFloating("hardshrink", self.scalar_type());
compat::_PD_CheckFits(lambd, self.scalar_type());
const compat::_PD_Compute compute(
    {"abs", "where"}, self.scalar_type(), {self});
const auto x = compute.input(self);
return compute.pointwise_output(
    compat::_PD_Where(paddle::experimental::less_equal(
                          paddle::experimental::abs(x), compute.input(lambd)),
                      compute.constant(0),
                      x));
