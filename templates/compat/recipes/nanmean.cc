// `nansum` over the count of the other values.
// 用 `nansum` 的结果除以非 NaN 元素的个数

// == helper
inline at::Tensor _PD_count_numbers(const at::Tensor& self,
                                    at::OptionalIntArrayRef dim,
                                    bool keepdim,
                                    std::optional<at::ScalarType> dtype) {
  if (dtype) compat::_PD_CheckFloating("nanmean", *dtype);
  compat::_PD_CheckFloating("nanmean", self.scalar_type());
  return at::sum(at::eq(self, self), dim, keepdim);
}

// == nanmean
const at::Tensor count = detail::_PD_count_numbers(self, dim, keepdim, dtype);
return at::div(at::nansum(self, dim, keepdim, dtype), count);

// == nanmean.out
const at::Tensor count = detail::_PD_count_numbers(self, dim, keepdim, dtype);
return at::nansum_out(out, self, dim, keepdim, dtype).div_(count);
