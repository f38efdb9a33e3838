// The index may be smaller than both tensors, and is checked.
// index 可以小于输入与 src 的形状，并检查索引范围

// == helper
inline at::Tensor _PD_scatter(const at::Tensor& self,
                              int64_t dim,
                              const at::Tensor& index,
                              const at::Tensor& src,
                              std::optional<c10::string_view> reduce) {
  dim = compat::_PD_WrapDim(dim, self.dim());
  compat::_PD_CheckSameType(self, src);
  TORCH_CHECK(!reduce || reduce == "add" || reduce == "multiply",
              "reduce argument must be either add or multiply.");
  const at::Tensor result = compat::_PD_Clone(self);
  if (index.numel() == 0) return result;
  compat::_PD_CheckIndexType(index);
  const at::Tensor target = compat::_PD_Under(result, index, dim);
  const compat::_PD_Rows rows(compat::_PD_Indexable(index).sizes(), dim);
  const auto places = compat::_PD_CheckedIndex(
      rows.of(compat::_PD_Indexable(index)), target.size(dim));
  const compat::_PD_Compute compute(
      {"put_along_axis"}, self.scalar_type(), {self});
  const auto values = compute.rounded(rows.of(compat::_PD_Under(src, index)));
  rows.store(target,
             paddle::experimental::put_along_axis(
                 compute.rounded(rows.of(target)),
                 places,
                 values,
                 1,
                 std::string(reduce.value_or("assign"))));
  return result;
}

inline at::Tensor _PD_scatter(const at::Tensor& self,
                              int64_t dim,
                              const at::Tensor& index,
                              const at::Scalar& value,
                              std::optional<c10::string_view> reduce) {
  if (index.numel() > 0) compat::_PD_CheckFits(value, self.scalar_type());
  return _PD_scatter(
      self,
      dim,
      index,
      compat::_PD_Expand(
          compat::_PD_Fill(compat::_PD_Empty({}, self.options()), value),
          index.sizes()),
      reduce);
}

// == scatter.src
return detail::_PD_scatter(self, dim, index, src, std::nullopt);

// == scatter.value
return detail::_PD_scatter(self, dim, index, value, std::nullopt);

// == scatter.reduce
return detail::_PD_scatter(self, dim, index, src, reduce);

// == scatter.value_reduce
return detail::_PD_scatter(self, dim, index, value, reduce);
