// Each element of an expanded target is written once.
inline at::Tensor _PD_Fill(const at::Tensor& target, const at::Scalar& value) {
  const auto filled = [&](paddle::Tensor x) {
    const double real = value.to<phi::dtype::complex<double>>().real;
    // On the CPU, phi::float16(2e-24f) is 4e-5. The fill kernel refuses NaN.
    const bool tiny =
        target.scalar_type() == at::kHalf && std::fabs(real) < 1e-8;
    return std::isnan(real)
               ? paddle::experimental::full_(
                     x, x.shape(), value, x.dtype(), x.place())
               : paddle::experimental::fill_(x, tiny ? real * 0 : value);
  };
  if (target.numel() == 0) return target;
  if (_PD_IsPlain("fill", {target})) {
    filled(target._PD_GetInner());
    return target;
  }
  auto sizes = target.sizes().vec();
  for (int64_t dim = 0; dim < target.dim(); ++dim) {
    if (target.stride(dim) == 0) sizes[dim] = 1;
  }
  const at::Tensor part = _PD_View(target, sizes, target.strides());
  if (part.strides() == _PD_StridesLike(sizes, {part.strides().vec()})) {
    filled(_PD_View(part, {part.numel()}, {1})._PD_GetInner());
  } else {
    _PD_Copy(part, filled(_PD_Empty(sizes, part.options())._PD_GetInner()));
  }
  return target;
}
