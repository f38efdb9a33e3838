// Paddle's kernel on rows. On the CPU, a median-of-three quickselect picks among equal values as libtorch does.
// 将输入视为若干行调用 Paddle 的 kernel；在 CPU 上用三数取中的快速选择决定相等元素的下标，与 libtorch 一致

// == helper
// Where the value of this rank is. NaN is the largest value.
template <typename T>
int64_t _PD_QuickSelect(const T* row, int64_t length, int64_t rank) {
  std::vector<std::pair<T, int64_t>> items(length);
  for (int64_t i = 0; i < length; ++i) items[i] = {row[i], i};
  const auto above = [&](int64_t a, int64_t b) {
    const T x = items[a].first, y = items[b].first;
    return x > y || (x != x && y == y);
  };
  const auto order = [&](int64_t a, int64_t b) {
    if (above(a, b)) std::swap(items[a], items[b]);
  };
  int64_t first = 0, last = length - 1;
  while (last - first > 1) {
    // The median of three moves to `first`. The other two stop the scans.
    std::swap(items[first + (last - first) / 2], items[first + 1]);
    order(first + 1, last);
    order(first, last);
    order(first + 1, first);
    int64_t up = first + 2, down = last - 1;
    for (;; std::swap(items[up++], items[down--])) {
      while (above(first, up)) ++up;
      while (above(down, first)) --down;
      if (down < up) break;
    }
    std::swap(items[first], items[down]);
    if (down <= rank) first = up;
    if (down >= rank) last = down - 1;
  }
  if (last - first == 1) order(first, last);
  return items[rank].second;
}

template <typename T>
at::Tensor _PD_QuickSelectRows(const paddle::Tensor& rows, int64_t rank) {
  TORCH_CHECK(rows.is_cpu(), "kthvalue expected rows on the CPU");
  const int64_t count = rows.dims()[0], length = rows.dims()[1];
  const auto places = compat::_PD_Empty({count, 1}, at::kLong);
  auto* place = static_cast<int64_t*>(places.data_ptr());
  for (int64_t i = 0; i < count; ++i) {
    place[i] = _PD_QuickSelect(rows.data<T>() + i * length, length, rank);
  }
  return places;
}

// == *
namespace api = paddle::experimental;
const compat::_PD_Rows rows(self.sizes(), dim);
TORCH_CHECK(rows.length() > 0,
            "kthvalue(): Expected reduction dim ",
            dim,
            " to have non-zero size.");
TORCH_CHECK(1 <= k && k <= rows.length(),
            "kthvalue(): selected number k out of range for dimension ",
            dim);
TORCH_CHECK(self.scalar_type() != at::kBool ||
                (self.dim() == 0 && self.numel() == 1),
            "kthvalue is not implemented for Bool");
if (self.numel() == 0) {
  return {rows.constant(0, self.options(), keepdim),
          rows.constant(0, self.options().dtype(at::kLong), keepdim)};
}
const compat::_PD_Compute compute({"kthvalue", "take_along_axis"},
                                  self.scalar_type(),
                                  {self});
const auto x = compute.rounded(rows.of(self));
at::Tensor index;
if (!self.is_cpu()) {
  index = std::get<1>(api::kthvalue(x, k, 1, /*keepdim=*/true));
} else if (x.dtype() == phi::DataType::FLOAT32) {
  index = detail::_PD_QuickSelectRows<float>(x, k - 1);
} else if (x.dtype() == phi::DataType::FLOAT64) {
  index = detail::_PD_QuickSelectRows<double>(x, k - 1);
} else {
  index = detail::_PD_QuickSelectRows<int64_t>(
      compat::_PD_Cast(x, at::kLong), k - 1);
}
const auto values = api::take_along_axis(x, index._PD_GetInner(), 1);
return {rows.reduced(compute.output(values), keepdim),
        rows.reduced(index, keepdim)};

// == shortcut kthvalue.values
compat::_PD_CheckNoOverlap(values, {self});
