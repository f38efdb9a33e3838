// Runs Paddle's kernel for each loss, and reduces them apart. The mean of no losses is NaN.
// 调用 Paddle 的 kernel 得到各项损失后另行归约；没有任何损失时均值为 NaN

// == *
TORCH_CHECK((self.dim() == 1 || self.dim() == 2) && target.dim() <= 1,
            "nll_loss expects a 1D or 2D input and a 0D or 1D target");
TORCH_CHECK(self.dim() == 1
                ? target.numel() == 1
                : target.dim() == 1 && target.size(0) == self.size(0),
            "size mismatch (got input: ",
            self.sizes(),
            ", target: ",
            target.sizes(),
            ")");
TORCH_CHECK(
    target.scalar_type() == at::kLong || target.scalar_type() == at::kByte,
    "expected target dtype to be Long or Byte, but got ",
    target.scalar_type());
TORCH_CHECK(!compat::_PD_Given(weight) || weight->dim() <= 1,
            "nll_loss expects a vector of weights");
if (self.dim() == 2)
  return compat::_PD_NllLoss(self, target, weight, reduction, ignore_index);
// One sample has one loss, and its weight even without a reduction.
return compat::_PD_NllLoss(
    compat::_PD_Unsqueeze(self, 0),
    target,
    weight,
    reduction == at::Reduction::None ? int64_t{at::Reduction::Sum} : reduction,
    ignore_index);
