// Advanced indexing on the left side. The values broadcast.
// 高级索引赋值；values 可广播

// == *
TORCH_CHECK(static_cast<int64_t>(indices.size()) <= self.dim(),
            "too many indices for tensor of dimension ",
            self.dim());
// One value through one mask is a masked fill, which casts the value.
const auto given = [](const auto& index) {
  return index && index->defined();
};
const auto mask = std::find_if(indices.begin(), indices.end(), given);
if (!accumulate && values.numel() == 1 &&
    std::count_if(indices.begin(), indices.end(), given) == 1 &&
    ((*mask)->scalar_type() == at::kBool ||
     (*mask)->scalar_type() == at::kByte)) {
  const int64_t before = mask - indices.begin();
  auto sizes = (*mask)->sizes().vec();
  TORCH_CHECK(before + (*mask)->dim() <= self.dim() &&
                  self.sizes().slice(before, sizes.size()) == sizes,
              "The shape of the mask ",
              (*mask)->sizes(),
              " does not match the shape of the indexed tensor ",
              self.sizes());
  sizes.resize(self.dim() - before, 1);
  return at::masked_fill(
      self, compat::_PD_Reshaped(**mask, sizes), values.item());
}
compat::_PD_CheckSameType(self, values);
const at::Tensor result = compat::_PD_Clone(self);
const compat::_PD_Selection selection(result,
                                      {indices.begin(), indices.end()});
selection.write(values, accumulate);
return result;
