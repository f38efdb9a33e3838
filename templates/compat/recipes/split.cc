// `split_with_sizes`, where only the last part may be shorter.
// 调用 `split_with_sizes`，仅最后一段可以较短

// == split.sizes
return at::split_with_sizes(self, split_size, dim);

// == split.Tensor
TORCH_CHECK(self.dim() > 0, "split expects at least a 1-dimensional tensor");
const int64_t size = self.size(compat::_PD_WrapDim(dim, self.dim()));
TORCH_CHECK(split_size > 0 || (split_size == 0 && size == 0),
            "split_size must be positive, or 0 for an empty dim, but got ",
            split_size);
std::vector<int64_t> sizes(size > 0 ? (size - 1) / split_size : 0,
                           split_size);
sizes.push_back(size - c10::sum_integers(sizes));
return at::split_with_sizes(self, sizes, dim);
