// `permute`, with the other dims kept in order.
// 调用 `permute`，其余维度保持原有顺序

// == movedim.intlist
TORCH_CHECK(source.size() == destination.size(),
            "movedim: source (",
            source,
            ") and destination (",
            destination,
            ") dims must contain the same number of dims");
const auto from = compat::_PD_WrapDims(source, self.dim()),
           to = compat::_PD_WrapDims(destination, self.dim());
std::vector<int64_t> order(self.dim(), -1);
for (size_t i = 0; i < from.size(); ++i) order[to[i]] = from[i];
for (int dim = 0; dim < self.dim(); ++dim) {
  if (std::count(from.begin(), from.end(), dim) == 0)
    *std::find(order.begin(), order.end(), -1) = dim;
}
return at::permute(self, order);

// == movedim.int
return at::movedim(
    self, at::IntArrayRef(source), at::IntArrayRef(destination));
