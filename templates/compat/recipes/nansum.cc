// `sum`, with 0 in place of NaN.
// 将 NaN 替换为 0 后调用 `sum`

// == nansum
return at::sum(
    at::masked_fill(self, at::isnan(self), 0), dim, keepdim, dtype);

// == nansum.out
if (!dtype && self.numel() > 0 && c10::isFloatingType(self.scalar_type()))
  compat::_PD_CheckFloating("nansum", out.scalar_type());
return at::sum_out(
    out, at::masked_fill(self, at::isnan(self), 0), dim, keepdim, dtype);
