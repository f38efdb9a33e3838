// Exact, or by `tanh`. Half and bfloat16 round once, at the end.
// 支持精确形式与 `tanh` 近似；half / bfloat16 只在最后舍入一次

// == *
namespace api = paddle::experimental;
compat::_PD_CheckFloating("gelu", self.scalar_type());
compat::_PD_Compute compute({}, self.scalar_type(), {self});
compute.use_float();
TORCH_CHECK(approximate == "none" || approximate == "tanh",
            "approximate argument must be either none or tanh.");
const auto x = compute.input(self);
const auto times = [&](const paddle::Tensor& value, double number) {
  return api::multiply(value, compute.constant(number));
};
const auto cubic =
    api::add(x, times(api::multiply(api::square(x), x), 0.044715));
const auto curve = approximate == "tanh"
                       ? api::tanh(times(cubic, 0.7978845608028654))
                       : api::erf(times(x, std::sqrt(0.5)));
return compute.pointwise_output(
    api::multiply(times(x, 0.5), api::add(curve, compute.constant(1))));
