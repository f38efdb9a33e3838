// Stretches a uniform double. A value that rounds to `to` becomes `from`.
// 对均匀分布的 double 做线性变换；舍入后等于 `to` 的值改为 `from`

// == uniform
namespace api = paddle::experimental;
TORCH_CHECK(!generator, "A generator is not supported now.");
const auto type = self.scalar_type();
compat::_PD_CheckFloating("uniform_", type);
TORCH_CHECK(from <= to,
            "uniform_ expects to return a [from, to) range, but found from=",
            from,
            " > to=",
            to);
for (double each : {from, to, to - from}) {
  TORCH_CHECK(std::isfinite(each), "uniform_ expects a finite range");
  compat::_PD_CheckFits(each, type);
}
const at::Tensor result = compat::_PD_EmptyLike(self);
if (self.numel() == 0) return result;
const auto rounded = [type](const paddle::Tensor& x) {
  return compat::_PD_Cast(compat::_PD_Cast(x, type), at::kDouble);
};
const auto drawn =
    at::rand(self.sizes(), self.options().dtype(at::kDouble))._PD_GetInner();
const auto values = rounded(api::scale(drawn, to - from, /*bias=*/from));
const auto below = api::less_than(values, rounded(api::full_like(drawn, to)));
return compat::_PD_Copy(result,
                        api::where(below, values, api::full_like(drawn, from)));
