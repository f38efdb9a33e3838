// Runs Paddle's kernel on floats. Otherwise it scales and adds the result of `bmm`. With `beta` 0, `self` is not read.
// 浮点数调用 Paddle 的 kernel，其余情况对 `bmm` 的结果缩放相加；`beta` 为 0 时不读取 `self`

// == baddbmm
namespace api = paddle::experimental;
TORCH_CHECK(batch1.dim() == 3 && batch2.dim() == 3 &&
                batch1.size(0) == batch2.size(0) &&
                batch1.size(2) == batch2.size(1),
            "batches of sizes ",
            batch1.sizes(),
            " and ",
            batch2.sizes(),
            " cannot be multiplied");
const std::vector<int64_t> sizes = {
    batch1.size(0), batch1.size(1), batch2.size(2)};
const at::Tensor addend = compat::_PD_Expand(self, sizes);
compat::_PD_CheckSameType(self, batch1);
if (addend.numel() == 0) return compat::_PD_Empty(sizes, batch2.options());
const bool reads = beta.to<double>() != 0;
if (batch1.numel() == 0) {
  at::Tensor result = compat::_PD_Empty(sizes, batch2.options());
  return reads ? compat::_PD_Copy(result, addend).mul_(beta)
               : compat::_PD_Fill(result, at::Scalar(0));
}
compat::_PD_CheckSameType(self, batch2);
const auto type = self.scalar_type();
TORCH_CHECK(type != at::kBool, "baddbmm is not implemented for Bool");
compat::_PD_Compute compute({"matmul", "scale"}, type, {batch1});
if (self.is_cpu()) compute.use_float();
for (const at::Scalar& factor : {beta, alpha})
  compat::_PD_CheckFits(factor,
                        c10::isReducedFloatingType(type) ? at::kFloat : type);
const auto x = compute.input(batch1), y = compute.input(batch2);
// The kernel takes its factors as floats.
const auto fits = [&](const at::Scalar& factor) {
  return type != at::kDouble || static_cast<float>(factor.to<double>()) == factor.to<double>();
};
if (c10::isFloatingType(type) && fits(beta) && fits(alpha) && reads) {
  return compute.output(api::baddbmm(
      compute.input(addend), x, y, static_cast<float>(beta.to<double>()), static_cast<float>(alpha.to<double>())));
}
const auto product = api::scale(at::bmm(x, y)._PD_GetInner(), alpha);
return compute.output(
    reads ? api::add(product, api::scale(compute.input(addend), beta))
          : product);

// == baddbmm.dtype
PD_THROW("baddbmm with out_dtype is not supported now.");
