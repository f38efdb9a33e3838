// Smith's division, as in ATen. It scales by the divisor's larger part, so that
// nothing overflows on the way.
inline paddle::Tensor _PD_ComplexQuotient(const paddle::Tensor& x,
                                          const paddle::Tensor& y) {
  namespace api = paddle::experimental;
  if (x.numel() == 0 || y.numel() == 0) return api::divide(x, y);
  const auto a = api::real(x), b = api::imag(x), c = api::real(y),
             d = api::imag(y);
  const auto wide = api::greater_equal(api::abs(c), api::abs(d));
  const auto large = _PD_Where(wide, c, d), small = _PD_Where(wide, d, c);
  const auto zero = api::logical_and(
      wide, api::logical_not(_PD_Cast(large, at::kBool)));
  const auto ratio = api::divide(small, large);
  const auto scale =
      api::reciprocal(api::add(large, api::multiply(small, ratio)));
  const auto less_a = api::multiply(a, ratio), less_b = api::multiply(b, ratio);
  const auto part = [&](const paddle::Tensor& own,
                        const paddle::Tensor& if_wide,
                        const paddle::Tensor& if_tall) {
    return _PD_Where(zero,
                     api::divide(own, api::abs(large)),
                     api::multiply(_PD_Where(wide, if_wide, if_tall), scale));
  };
  return api::complex(
      part(a, api::add(a, less_b), api::add(less_a, b)),
      part(b, api::subtract(b, less_a), api::subtract(less_b, a)));
}
