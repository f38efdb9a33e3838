// Moves each value `lambd` towards 0. Half and bfloat16 round once, at the end.
// 每个元素向 0 靠近 `lambd`；half / bfloat16 只在最后舍入一次

// == *
namespace api = paddle::experimental;
compat::_PD_CheckFloating("softshrink", self.scalar_type());
compat::_PD_Compute compute({}, self.scalar_type(), {self});
compute.use_float();
TORCH_CHECK(lambd.to<double>() >= 0,
            "lambda must be greater or equal to 0, but found to be ",
            lambd.to<double>());
compat::_PD_CheckFits(lambd, self.scalar_type());
const auto x = compute.input(self);
const auto width = compute.constant(lambd),
           moved = api::copysign(api::subtract(api::abs(x), width), x);
return compute.pointwise_output(
    compat::_PD_Where(api::less_equal(api::abs(x), width),
                      api::multiply(x, compute.constant(0)),
                      moved));
