// Tells -0 from 0, through `copysign`.
// 通过 `copysign` 区分 -0 与 0

// == *
compat::_PD_Compute compute({}, self.scalar_type(), {self});
compute.use_float();
const auto x = compute.input(self);
const auto signs = c10::isFloatingType(self.scalar_type())
                       ? paddle::experimental::copysign(
                             paddle::experimental::full_like(x, 1), x)
                       : x;
return compute.pointwise_output(
    paddle::experimental::less_than(signs, compute.constant(0)));
