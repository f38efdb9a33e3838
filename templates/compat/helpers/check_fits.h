// Refuses a number that `type` cannot hold. As in ATen, a negative integer
// wraps around in an unsigned type.
inline void _PD_CheckFits(const at::Scalar& number, at::ScalarType type) {
  const auto parts = number.to<phi::dtype::complex<double>>();
  const double value = parts.real;
  const bool whole =
      _PD_Category(_PD_PhiDataTypeToAtenScalarType(number.dtype())) < 2;
  bool fits = true;
  if (type == at::kHalf || type == at::kBFloat16 || type == at::kFloat) {
    fits = !std::isfinite(value) ||
           std::fabs(value) <= (type == at::kHalf ? 65504 : FLT_MAX);
  } else if (type == at::kFloat8_e4m3fn || type == at::kFloat8_e5m2) {
    // Paddle would write the largest number for an infinity, and in e4m3 for NaN.
    fits = type == at::kFloat8_e5m2 ? !(std::fabs(value) > 57344)
                                    : std::fabs(value) <= 448;
  } else if (type == at::kByte || type == at::kUInt16 || type == at::kUInt32) {
    const double most = std::ldexp(1, 8 * c10::elementSize(type)) - 1;
    fits = (whole ? -most : 0) <= value && value <= most;
  } else if (_PD_Category(type) == 1) {
    const double limit = std::ldexp(1, 8 * c10::elementSize(type) - 1);
    fits = -limit <= value && value <= limit - 1;
  }
  if (_PD_Category(type) < 3 && type != at::kBool)
    fits = fits && parts.imag == 0;
  TORCH_CHECK(
      fits, "value cannot be converted to type ", type, " without overflow");
}
