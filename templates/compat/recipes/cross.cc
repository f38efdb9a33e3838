// `linalg_cross`, by default along the first dim of size 3.
// 调用 `linalg_cross`，默认沿第一个大小为 3 的维度

// == *
const auto sizes = self.sizes();
const int64_t first =
    std::find(sizes.begin(), sizes.end(), 3) - sizes.begin();
TORCH_CHECK(dim || first < self.dim(), "no dimension of size 3 in input");
return at::linalg_cross(self, other, dim.value_or(first));
