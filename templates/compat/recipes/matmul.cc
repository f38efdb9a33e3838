// `bmm`, after the batch dims are expanded: Paddle's integer kernel does not broadcast them.
// 先展开 batch 维度再调用 `bmm`（Paddle 的整数 kernel 不能正确广播）

// == *
TORCH_CHECK(self.dim() > 0 && other.dim() > 0,
            "both arguments to matmul need to be at least 1D");
if (self.dim() == 1 && other.dim() == 1) return at::dot(self, other);
if (self.dim() <= 2 || other.dim() <= 2)
  compat::_PD_CheckSameType(self, other);
const at::Tensor a = self.dim() == 1 ? at::unsqueeze(self, 0) : self,
                 b = other.dim() == 1 ? at::unsqueeze(other, 1) : other;
auto sizes = compat::_PD_BroadcastSizes(a.sizes().slice(0, a.dim() - 2),
                                        b.sizes().slice(0, b.dim() - 2));
const auto batch = [&](const at::Tensor& x) {
  auto whole = sizes;
  whole.insert(whole.end(), {x.size(-2), x.size(-1)});
  return compat::_PD_Reshaped(
      compat::_PD_Expand(x, whole),
      {c10::multiply_integers(sizes), x.size(-2), x.size(-1)});
};
const at::Tensor result = at::bmm(batch(a), batch(b));
if (self.dim() > 1) sizes.push_back(a.size(-2));
if (other.dim() > 1) sizes.push_back(b.size(-1));
return compat::_PD_Reshaped(result, sizes);

// == matmul.out
const at::Tensor result = at::matmul(self, other);
compat::_PD_CheckOutType(out, result.scalar_type());
// ATen writes a vector times a matrix as one row, and so resizes `out` twice.
if (self.dim() == 1 && other.dim() == 2)
  compat::_PD_ResizeOut(&out, at::unsqueeze(result, 0));
compat::_PD_ResizeOut(&out, result);
// It folds a batch into one matrix where the strides allow, and then needs
// the same of `out`.
const auto folds = [](const at::Tensor& x, int64_t kept) {
  std::vector<int64_t> sizes = {
      c10::multiply_integers(x.sizes().slice(0, x.dim() - kept))};
  if (kept > 0) sizes.push_back(x.size(-1));
  return compat::_PD_ViewAs(x, sizes).has_value();
};
if (self.dim() > 2 && other.dim() <= 2 && folds(self, 1)) {
  TORCH_CHECK(folds(out, other.dim() - 1),
              "matmul cannot write a batch into an out tensor with strides ",
              out.strides());
}
return compat::_PD_Store(&out, result);
