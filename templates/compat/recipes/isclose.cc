// Equal, or finite and within the tolerances.
// 相等，或有限且在容差之内

// == *
namespace api = paddle::experimental;
compat::_PD_CheckSameType(self, other);
TORCH_CHECK(rtol >= 0 && atol >= 0,
            "rtol and atol must be greater than or equal to zero");
const auto type = compat::_PD_FloatingType(self.scalar_type());
const at::Tensor y = compat::_PD_Cast(other._PD_GetInner(), type),
                 gap = at::abs(at::add(
                     compat::_PD_Cast(self._PD_GetInner(), type), y, -1));
const auto near =
    at::le(gap, at::add(at::abs(at::mul(y, rtol)), atol))._PD_GetInner();
auto close = api::logical_or(
    at::eq(self, other)._PD_GetInner(),
    api::logical_and(
        near,
        api::isfinite(compat::_PD_Cast(gap._PD_GetInner(), at::kDouble))));
if (equal_nan)
  close = api::logical_or(close,
                          api::logical_and(at::isnan(self)._PD_GetInner(),
                                           at::isnan(other)._PD_GetInner()));
return compat::_PD_Compute({}, self.scalar_type(), {self, other})
    .pointwise_output(close);
