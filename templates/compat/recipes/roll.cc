// `cat` of the two ends, the other way round.
// 将两段交换顺序后 `cat`

// == *
TORCH_CHECK(!shifts.empty(), "`shifts` required");
if (dims.empty() && shifts.size() == 1)
  return compat::_PD_Reshaped(
      at::roll(compat::_PD_Reshaped(self, {self.numel()}), shifts, {0}),
      self.sizes());
TORCH_CHECK(shifts.size() == dims.size(),
            "shifts and dimensions must align. shifts: ",
            shifts.size(),
            ", dims:",
            dims.size());
if (self.numel() == 0) return compat::_PD_Clone(self);
TORCH_CHECK(self.dim() > 0,
            "Dimension specified as ",
            dims[0],
            " but tensor has no dimensions");
at::Tensor result = self;
for (size_t i = 0; i < dims.size(); ++i) {
  const int64_t dim = compat::_PD_WrapDim(dims[i], self.dim()),
                size = self.size(dim);
  const int64_t moved = (shifts[i] % size + size) % size;
  result = at::cat({compat::_PD_Slice(result, dim, size - moved, moved),
                    compat::_PD_Slice(result, dim, 0, size - moved)},
                   dim);
}
return result;
