// Always sorts, and always gives the inverse and the counts, as libtorch does on the CPU.
// 与 CPU 上的 libtorch 一致：总是排序，并总是返回 inverse 与 counts

// == *
TORCH_CHECK(self.dim() > 0,
            "Dimension specified as ",
            dim,
            " but tensor has no dimensions");
dim = compat::_PD_WrapDim(dim, self.dim());
auto sizes = self.sizes().vec();
TORCH_CHECK(
    std::count(sizes.begin(), sizes.end(), 0) == (sizes[dim] == 0 ? 1 : 0),
    "unique cannot be applied to a tensor with an empty dim other than "
    "`dim`");
const auto counting = self.options().dtype(at::kLong);
if (sizes[dim] == 0)
  return {compat::_PD_Clone(self),
          compat::_PD_Empty({0}, counting),
          compat::_PD_Empty({0}, counting)};
const at::Tensor slices = at::movedim(self, dim, 0);
const int64_t length = self.numel() / sizes[dim];
const compat::_PD_Compute compute({"unique"}, self.scalar_type(), {self});
const auto [rows, first, inverse, counts] = paddle::experimental::unique(
    compute.rounded(compat::_PD_Reshaped(slices, {sizes[dim], length})),
    /*return_index=*/false,
    /*return_inverse=*/true,
    /*return_counts=*/true,
    {0});
sizes = slices.sizes().vec();
sizes[0] = counts.numel();
return {
    at::movedim(compat::_PD_Reshaped(compute.output(rows), sizes), 0, dim),
    inverse,
    counts};
