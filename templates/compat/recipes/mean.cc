// `sum` over the count. Half and bfloat16 round once, at the end.
// `sum` 除以元素个数；half / bfloat16 只在最后舍入一次

// == helper
// Before the rounding to half or bfloat16.
inline at::Tensor _PD_mean(const at::Tensor& self,
                           at::OptionalIntArrayRef dim,
                           bool keepdim,
                           at::ScalarType type) {
  compat::_PD_CheckFloating("mean", type);
  const at::Tensor total = at::sum(
      self, dim, keepdim, c10::isReducedFloatingType(type) ? at::kFloat : type);
  return at::div(total, compat::_PD_Rows(self.sizes(), dim).length());
}

// == mean.dim
const auto type = dtype.value_or(self.scalar_type());
return compat::_PD_Cast(
    detail::_PD_mean(self, dim, keepdim, type)._PD_GetInner(), type);

// == mean
return at::mean(self, std::nullopt, /*keepdim=*/false, dtype);

// == mean.out
compat::_PD_CheckFloating("mean", dtype.value_or(self.scalar_type()));
compat::_PD_CheckOutType(out, dtype.value_or(out.scalar_type()));
return compat::_PD_StoreOut(
    &out, detail::_PD_mean(self, dim, keepdim, out.scalar_type()));

// == mean.dtype_out
return at::mean_out(out, self, std::nullopt, /*keepdim=*/false, dtype);
