// `sign` for real tensors. A complex number is divided by its magnitude.
// 实数 tensor 调用 `sign`；复数除以其模

// == *
namespace api = paddle::experimental;
const auto type = self.scalar_type();
if (!c10::isComplexType(type)) return at::sign(self);
const compat::_PD_Compute compute({"abs"}, type, {self});
const auto x = compute.input(self);
if (x.numel() == 0) return compat::_PD_Clone(self);
const auto length = api::abs(x);
const auto divisor = api::where(
    compat::_PD_Cast(length, at::kBool), length, api::ones_like(length));
return compute.pointwise_output(api::complex(
    api::divide(api::real(x), divisor), api::divide(api::imag(x), divisor)));
