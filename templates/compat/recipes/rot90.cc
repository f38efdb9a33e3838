// `flip` and `transpose`, by the number of turns.
// 根据旋转次数组合 `flip` 与 `transpose`

// == *
TORCH_CHECK(dims.size() == 2 && self.dim() >= 2,
            "expected 2 rotation dims of a tensor with at least 2 dims");
const auto plane = compat::_PD_WrapDims(dims, self.dim());
const int64_t turns = (k % 4 + 4) % 4;
if (turns == 0) return compat::_PD_Clone(self);
if (turns == 2) return at::flip(self, dims);
return at::transpose(
    at::flip(self, {plane[turns == 1 ? 1 : 0]}), plane[0], plane[1]);
