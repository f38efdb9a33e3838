// Multiplies the centred rows by their transpose, and divides by their lengths.
// 各行减去均值后与其转置相乘，再除以各行的长度

// == *
namespace api = paddle::experimental;
TORCH_CHECK(self.dim() <= 2,
            "corrcoef(): expected input to have two or fewer dimensions but "
            "got an input with ",
            self.dim(),
            " dimensions");
TORCH_CHECK(self.scalar_type() != at::kBool,
            "corrcoef(): bool dtype is not supported for input");
const int64_t count = self.dim() == 2 ? self.size(0) : 1;
const std::vector<int64_t> sizes(count == 1 ? 0 : 2, count);
if (self.numel() == 0)
  return compat::_PD_Fill(
      compat::_PD_Empty(
          sizes,
          self.options().dtype(compat::_PD_FloatingType(self.scalar_type()))),
      at::Scalar(NAN));
compat::_PD_Compute compute({"clip"},
                            compat::_PD_FloatingType(self.scalar_type()),
                            {self});
if (self.is_cpu()) compute.use_float();
// Each step is rounded, as in ATen.
const auto divided = [&](const paddle::Tensor& a, const paddle::Tensor& b) {
  return compute.rounded(api::divide(compute.rounded(a), b));
};
const int64_t length = self.numel() / count;
const auto rows = compat::_PD_Reshaped(self, {count, length});
auto x = compute.rounded(rows);
// ATen adds integers as int64, where they can wrap around.
const auto terms = c10::isIntegralType(self.scalar_type(), /*includeBool=*/false)
                       ? compat::_PD_Cast(rows, at::kLong)
                       : x;
x = compute.rounded(
    api::subtract(x,
                  divided(compat::_PD_Sum(terms, {1}, /*keepdim=*/true),
                          compute.constant(length))));
x = divided(api::matmul(x, x, /*transpose_x=*/false, /*transpose_y=*/true),
            compute.constant(length - 1));
const auto deviations = compute.rounded(compat::_PD_Sqrt(
    compat::_PD_Contiguous(compat::_PD_View(x, {count}, {count + 1}))
        ._PD_GetInner()));
x = divided(divided(x, compat::_PD_Reshaped(deviations, {count, 1})),
            deviations);
return compat::_PD_Reshaped(
    compute.output(api::where(api::isnan(x), x, api::clip(x, -1, 1))), sizes);
