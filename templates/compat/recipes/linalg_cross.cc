// `mul` and `sub` of the rolled vectors. The other dims broadcast.
// 对轮换后的向量调用 `mul` 与 `sub`；其余维度可广播

// == *
TORCH_CHECK(self.dim() > 0 && self.dim() == other.dim(),
            "linalg.cross: inputs must have the same number of dimensions.");
dim = compat::_PD_WrapDim(dim, self.dim());
TORCH_CHECK(self.size(dim) == 3 && other.size(dim) == 3,
            "linalg.cross: inputs dimension ",
            dim,
            " must have length 3. Got ",
            self.size(dim),
            " and ",
            other.size(dim));
compat::_PD_CheckSameType(self, other);
const auto term = [&](int64_t a, int64_t b) {
  return at::mul(at::roll(self, a, dim), at::roll(other, b, dim));
};
return at::sub(term(-1, 1), term(1, -1));
