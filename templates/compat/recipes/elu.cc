// Paddle's kernel for the usual factors, and else `expm1`. Half and bfloat16 round once, at the end.
// 负半轴使用 `expm1`；half / bfloat16 只在最后舍入一次

// == *
namespace api = paddle::experimental;
compat::_PD_CheckFloating("elu", self.scalar_type());
compat::_PD_Compute compute({}, self.scalar_type(), {self});
compute.use_float();
const auto x = compute.input(self);
for (const at::Scalar& number : {alpha, scale, input_scale})
  compat::_PD_CheckFits(number, compute.wide_type());
// The kernel takes `alpha` as a float, and multiplies its own rounding by it.
const double height = alpha.to<double>(), times = scale.to<double>();
if (input_scale.to<double>() == 1 && std::fabs(height * times) <= 4 &&
    (x.dtype() == phi::DataType::FLOAT32 || height == static_cast<float>(alpha.to<double>()))) {
  auto result = api::elu(x, static_cast<float>(alpha.to<double>()));
  return compute.pointwise_output(times == 1 ? result
                                             : api::scale_(result, scale));
}
const auto factor = compute.constant(scale);
const auto below =
    api::multiply(api::expm1(api::multiply(x, compute.constant(input_scale))),
                  api::multiply(compute.constant(alpha), factor));
return compute.pointwise_output(compat::_PD_Where(
    api::less_than(x, compute.constant(0)), below, api::multiply(x, factor)));
