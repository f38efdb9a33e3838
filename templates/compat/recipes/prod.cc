// Integers multiply in int64, and an empty product is 1.
// 整数在 int64 中相乘；空乘积为 1

// == helper
inline at::Tensor _PD_prod(const at::Tensor& self,
                           at::OptionalIntArrayRef dim,
                           bool keepdim,
                           std::optional<at::ScalarType> dtype) {
  const auto type =
      dtype.value_or(compat::_PD_AccumulatingType(self.scalar_type()));
  const compat::_PD_Rows rows(self.sizes(), dim);
  if (self.numel() == 0)
    return rows.constant(1, self.options().dtype(type), keepdim);
  const compat::_PD_Compute compute({"prod"}, type, {self});
  return rows.reduced(
      compute.output(paddle::experimental::prod(compute.rounded(rows.of(self)),
                                                {1},
                                                /*keepdim=*/false,
                                                /*reduce_all=*/false)),
      keepdim);
}

// == prod
return detail::_PD_prod(self, std::nullopt, /*keepdim=*/false, dtype);

// == prod.dim_int
return detail::_PD_prod(self, dim, keepdim, dtype);
