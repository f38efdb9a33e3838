// Paddle's kernel, in float or wider on the CPU. A complex number is taken apart.
// 调用 Paddle 的 kernel，CPU 上至少用 float 计算；复数按实部与虚部分别计算

// == *
namespace api = paddle::experimental;
const auto type = compat::_PD_FloatingType(self.scalar_type());
compat::_PD_Compute compute({"exp"}, type, {self});
// Paddle's half kernel on the CPU turns some tiny results into large ones.
if (self.is_cpu()) compute.use_float();
const auto x = compute.input(self);
if (!c10::isComplexType(type) || x.numel() == 0)
  return compute.pointwise_output(api::exp(x));
// The complex kernel has NaN for the special values of C's `cexp`.
const auto real = compat::_PD_Cast(api::real(x), at::kDouble),
           angle = compat::_PD_Cast(api::imag(x), at::kDouble);
const auto length = api::exp(real), zero = api::zeros_like(real);
const auto no_angle = api::logical_not(compat::_PD_Cast(angle, at::kBool));
const auto lost =
    api::logical_and(api::isinf(real), api::logical_not(api::isfinite(angle)));
const auto vanishes = api::logical_and(lost, api::less_than(real, zero));
return compute.pointwise_output(compat::_PD_Cast(
    api::complex(
        api::where(lost, length, api::multiply(length, api::cos(angle))),
        api::where(api::logical_or(no_angle, vanishes),
                   zero,
                   api::multiply(length, api::sin(angle)))),
    type));
