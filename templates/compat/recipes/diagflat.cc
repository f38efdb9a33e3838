// `diag_embed` of all the elements.
// 展平后调用 `diag_embed`

// == *
return at::diag_embed(compat::_PD_Reshaped(self, {self.numel()}), offset);
