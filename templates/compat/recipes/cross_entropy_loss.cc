// `log_softmax`, then `nll_loss_nd` for labels or a weighted sum for probabilities. Half and bfloat16 round once, at the end.
// 先调用 `log_softmax`；标签调用 `nll_loss_nd`，概率则加权求和；half / bfloat16 只在最后舍入一次

// == *
namespace api = paddle::experimental;
TORCH_CHECK(self.dim() > 0, "cross_entropy expects at least 1 dim");
TORCH_CHECK(label_smoothing <= 1,
            "label_smoothing must be between 0.0 and 1.0. Got: ",
            label_smoothing);
compat::_PD_CheckFloating("cross_entropy", self.scalar_type());
const int64_t axis = self.dim() == 1 ? 0 : 1, classes = self.size(axis);
const bool weighted = compat::_PD_Given(weight),
           soft = self.sizes() == target.sizes();
// ATen rounds to the input's dtype before it meets a wider one.
const bool mixed =
    soft && (target.scalar_type() != self.scalar_type() ||
             (weighted && weight->scalar_type() != self.scalar_type()));
const auto widened = [&](const at::Tensor& x) {
  return mixed ? x : compat::_PD_Opmath(x);
};
at::Tensor logs = at::log_softmax(widened(self), axis);
if (mixed && self.is_cpu() && self.element_size() == 2 &&
    axis == self.dim() - 1 && self.numel() > 0) {
  // Along the last dim, it also rounds the sum of the powers, and the
  // logarithm of that.
  const auto compute =
      compat::_PD_InFloat("cross_entropy", self.scalar_type(), self);
  const auto x = compute.input(self),
             shifted =
                 api::subtract(x, api::max(x, {axis}, /*keepdim=*/true));
  const auto total = compute.rounded(
      api::sum(api::exp(shifted), {axis}, x.dtype(), /*keepdim=*/true));
  logs = compute.output(
      api::subtract(shifted, compute.rounded(api::log(total))));
}
const auto over_classes = [&](const at::Tensor& x,
                              bool keepdim) -> at::Tensor {
  const std::vector<int> dims = {static_cast<int>(axis)};
  if (x.numel() > 0)
    return compat::_PD_Sum(compat::_PD_Reshaped(x, x.sizes()), dims, keepdim);
  return compat::_PD_Fill(
      compat::_PD_Empty(compat::_PD_ReducedSizes(x.sizes(), dims, keepdim),
                        x.options()),
      0);
};
const auto per_class = [&](const at::Tensor& x) {
  if (!weighted) return x;
  std::vector<int64_t> sizes(self.dim() - axis, 1);
  sizes[0] = classes;
  return at::mul(x,
                 at::Tensor(compat::_PD_Reshaped(widened(*weight), sizes)));
};
if (soft) {
  TORCH_CHECK(c10::isFloatingType(target.scalar_type()),
              "Expected floating point type for target with class "
              "probabilities, got ",
              target.scalar_type());
  TORCH_CHECK(ignore_index < 0,
              "ignore_index is not supported for floating point target");
  TORCH_CHECK(
      !weighted || (weight->dim() == 1 && weight->numel() == classes),
      "cross_entropy: weight tensor should be defined either for all ",
      classes,
      " classes or no classes");
  TORCH_CHECK(0 <= reduction && reduction < at::Reduction::END,
              "invalid reduction ",
              reduction);
  at::Tensor chances = widened(target);
  if (label_smoothing > 0 && classes > 0) {
    const at::Tensor kept = at::mul(chances, 1 - label_smoothing);
    chances = compat::_PD_Cast(
        api::scale(
            compat::_PD_Reshaped(compat::_PD_Opmath(kept), kept.sizes()),
            1,
            label_smoothing / classes),
        kept.scalar_type());
  }
  const at::Tensor losses = api::scale(
      over_classes(per_class(at::mul(logs, chances)), /*keepdim=*/false)
          ._PD_GetInner(),
      -1);
  const auto type = weighted ? compat::_PD_ResultType({self, target, *weight})
                             : compat::_PD_ResultType(self, target);
  // Without classes, there are no samples to average over.
  return compat::_PD_ReduceLoss(
      classes == 0 && reduction == at::Reduction::Mean ? logs : losses,
      reduction,
      type);
}
std::optional<at::Tensor> weights;
if (weighted) {
  compat::_PD_CheckSameType(self, *weight);
  weights = compat::_PD_Opmath(*weight);
}
const auto picked = [&](const at::Tensor& scores,
                        const std::optional<at::Tensor>& scales,
                        int64_t way) {
  return at::nll_loss_nd(scores, target, scales, way, ignore_index)
      ._PD_GetInner();
};
auto result = picked(logs, weights, reduction);
if (label_smoothing > 0) {
  TORCH_CHECK(0 <= reduction && reduction < at::Reduction::END,
              "invalid reduction ",
              reduction);
  // With every class given the mean score, nll_loss picks that for each
  // sample that counts.
  const at::Tensor sums = over_classes(per_class(logs), /*keepdim=*/true);
  const bool divides = weighted && reduction == at::Reduction::Mean;
  if (divides) compat::_PD_CheckIndexType(target);
  TORCH_CHECK(!weighted || (weight->dim() > 0 && weight->size(0) == classes),
              "with label smoothing, the weight must be a vector");
  TORCH_CHECK(target.dim() < self.dim() || reduction != at::Reduction::None,
              "with label smoothing, one sample needs a 0D target");
  auto smooth = picked(compat::_PD_Expand(sums, self.sizes()),
                       std::nullopt,
                       divides ? int64_t{at::Reduction::Sum} : reduction);
  if (divides)
    smooth = api::divide(smooth,
                         picked(api::full_like(logs._PD_GetInner(), -1),
                                weights,
                                at::Reduction::Sum));
  result = api::add(api::scale(result, 1 - label_smoothing),
                    api::scale(smooth, label_smoothing / classes));
}
return compat::_PD_Cast(result, self.scalar_type());
