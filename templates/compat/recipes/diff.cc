// Subtracts neighbours `n` times. Bools use `logical_xor`.
// 对相邻元素做 `n` 次差分；bool 使用 `logical_xor`

// == helper
inline at::Tensor _PD_diff_input(const at::Tensor& self,
                                 int64_t n,
                                 int64_t dim,
                                 const std::optional<at::Tensor>& prepend,
                                 const std::optional<at::Tensor>& append) {
  TORCH_CHECK(self.dim() >= 1,
              "diff expects input to be at least one-dimensional");
  TORCH_CHECK(n >= 0, "order must be non-negative but got ", n);
  std::vector<at::Tensor> parts;
  for (const auto& part : {prepend, std::optional<at::Tensor>(self), append}) {
    if (part) parts.push_back(*part);
  }
  if (parts.size() == 1) return self;
  dim = compat::_PD_WrapDim(dim, self.dim());
  for (const at::Tensor& part : parts) {
    auto sizes = self.sizes().vec();
    if (part.dim() == self.dim()) sizes[dim] = part.size(dim);
    TORCH_CHECK(part.sizes() == at::IntArrayRef(sizes),
                "diff expects prepend and append to have the shape of input, "
                "except along the differencing dimension");
  }
  return n == 0 ? self : at::cat(parts, dim);
}

inline at::Tensor _PD_differences(at::Tensor x, int64_t n, int64_t dim) {
  dim = compat::_PD_WrapDim(dim, x.dim());
  for (; n > 0 && x.size(dim) > 0; --n) {
    const at::Tensor later = compat::_PD_Slice(x, dim, 1, x.size(dim) - 1);
    const at::Tensor earlier = compat::_PD_Slice(x, dim, 0, x.size(dim) - 1);
    x = x.scalar_type() == at::kBool ? at::logical_xor(later, earlier)
                                     : at::sub(later, earlier);
  }
  return x;
}

// == diff
const at::Tensor x = detail::_PD_diff_input(self, n, dim, prepend, append);
return n == 0 ? compat::_PD_Clone(x, at::MemoryFormat::Preserve)
              : detail::_PD_differences(x, n, dim);

// == diff.out
at::Tensor x = detail::_PD_diff_input(self, n, dim, prepend, append);
if (n == 0) {
  compat::_PD_CheckOutType(out, x.scalar_type());
  compat::_PD_CheckNoPartialOverlap(out, {x});
  return compat::_PD_StoreOut(&out, x);
}
dim = compat::_PD_WrapDim(dim, x.dim());
TORCH_CHECK(x.size(dim) > 0, "diff cannot write an empty dimension to out");
x = detail::_PD_differences(x, std::min(n, x.size(dim)) - 1, dim);
const at::Tensor later = compat::_PD_Slice(x, dim, 1, x.size(dim) - 1);
const at::Tensor earlier = compat::_PD_Slice(x, dim, 0, x.size(dim) - 1);
return x.scalar_type() == at::kBool ? at::logical_xor_out(out, later, earlier)
                                    : at::sub_out(out, later, earlier);
