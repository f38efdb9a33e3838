// Integers are raised by squaring, which is exact; Paddle's kernel goes through double.
// 整数用平方求幂，结果精确（Paddle 的 kernel 经过 double）

// == helper
inline paddle::Tensor _PD_whole_power(paddle::Tensor base,
                                      paddle::Tensor exponent,
                                      int bits) {
  namespace api = paddle::experimental;
  const auto zero = api::full({}, 0, base.dtype(), base.place()),
             one = api::full_like(zero, 1), two = api::full_like(zero, 2);
  // Of negative powers, only those of 1 and -1 are not 0, and they repeat.
  const auto negative = api::less_than(exponent, zero);
  auto result = compat::_PD_Where(
      api::logical_and(negative, api::not_equal(api::abs(base), one)),
      zero,
      one);
  exponent =
      compat::_PD_Where(negative, api::bitwise_and(exponent, one), exponent);
  // A device is not waited for, so there it takes every one of the bits.
  for (; bits > 0 &&
         (!base.is_cpu() || compat::_PD_Any(api::greater_than(exponent, zero)));
       --bits, exponent = api::floor_divide(exponent, two)) {
    result = compat::_PD_Where(
        compat::_PD_Cast(api::bitwise_and(exponent, one), at::kBool),
        api::multiply(result, base),
        result);
    base = api::multiply(base, base);
  }
  return result;
}

inline at::Tensor _PD_pow(const compat::_PD_Operand& self,
                          const compat::_PD_Operand& exponent) {
  const auto type = compat::_PD_ResultType(self, exponent);
  TORCH_CHECK(!c10::isComplexType(type),
              "pow of a complex number supports only the exponents 2 and 3");
  compat::_PD_Compute compute({"elementwise_pow"}, type, {self, exponent});
  compute.use_float();
  // A float's exponent keeps all its digits, which decide the sign.
  const at::Tensor& given = exponent.tensor;
  const bool exact =
      type == at::kFloat && exponent.weight == 0 && given.is_cpu() &&
      std::fabs(at::Scalar(given._PD_GetInner()).to<double>()) > 1 << 24;
  if (exact) compute.use_double_on_cpu();
  const auto x = compute.input(self),
             y = exact ? compute.constant(at::Scalar(given._PD_GetInner()))
                       : compute.input(exponent);
  if (compat::_PD_Category(type) < 2)
    return compute.pointwise_output(
        _PD_whole_power(x, y, 8 * c10::elementSize(type)));
  const auto result = paddle::experimental::elementwise_pow(x, y);
  if (!x.is_cpu() || compat::_PD_SurelyFinite(result))
    return compute.pointwise_output(result);
  // The CPU kernel overflows on the first power of the largest value.
  const auto changes = compat::_PD_Cast(
      paddle::experimental::scale(y, 1, /*bias=*/-1), at::kBool);
  return compute.pointwise_output(compat::_PD_Where(changes, result, x));
}

// == pow.Tensor_Tensor
TORCH_CHECK(compat::_PD_ResultType(self, exponent) != at::kBool,
            "pow is not implemented for Bool");
return detail::_PD_pow(self, exponent);

// == pow.Scalar
TORCH_CHECK(compat::_PD_ResultType(self, exponent) != at::kBool,
            "pow is not implemented for Bool");
return compat::_PD_Contiguous(detail::_PD_pow(self, exponent));

// == pow.Tensor_Scalar
const auto type = compat::_PD_ResultType(self, exponent);
TORCH_CHECK(exponent.to<phi::dtype::complex<double>>().imag == 0,
            "pow does not support a complex exponent");
const double power = exponent.to<double>();
TORCH_CHECK(compat::_PD_Category(type) > 1 || power >= 0,
            "Integers to negative integer powers are not allowed.");
if (type != at::kFloat) compat::_PD_CheckFits(exponent, type);
const bool root =
    std::fabs(power) == 0.5 && type != at::kHalf && !c10::isComplexType(type);
if (type == at::kBool || !(root || power == 2 || power == 3))
  return detail::_PD_pow(self, exponent);
// As in ATen, these are multiplied out. A square root differs from a power at
// minus infinity.
compat::_PD_Compute compute({"multiply"}, type, {self});
if (power != 2) compute.use_float();
const auto x = compute.input(self);
auto result =
    root ? compat::_PD_Sqrt(x) : paddle::experimental::multiply(x, x);
if (power == 3) paddle::experimental::multiply_(result, x);
if (power < 0) paddle::experimental::reciprocal_(result);
return compute.pointwise_output(result);
