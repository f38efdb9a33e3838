// Sorts rows of any dtype. NaN is the largest value.
// 将输入视为若干行排序，支持任意 dtype；NaN 视为最大值

// == sort.stable
const compat::_PD_Rows rows(self.sizes(), dim);
const at::Tensor values = compat::_PD_EmptyLike(self),
                 indices = compat::_PD_EmptyLike(self, at::kLong);
if (self.numel() == 0) return {values, indices};
const compat::_PD_Compute compute({"argsort"}, self.scalar_type(), {self});
const auto [sorted, order] = paddle::experimental::argsort(
    compute.rounded(rows.of(self)), 1, descending, stable.value_or(false));
return {rows.store(values, sorted), rows.store(indices, order)};

// == sort
return at::sort(self, /*stable=*/std::nullopt, dim, descending);
