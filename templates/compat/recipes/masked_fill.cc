// The mask broadcasts, and a number that the dtype cannot hold throws.
// mask 可广播；填充值溢出时抛出异常

// == masked_fill.Scalar
TORCH_CHECK(
    mask.scalar_type() == at::kBool,
    "masked_fill_ only supports boolean masks, but got mask with dtype ",
    mask.scalar_type());
compat::_PD_CheckFits(value, self.scalar_type());
const compat::_PD_Compute compute({"where"}, self.scalar_type(), {self});
return compute.output(
    compat::_PD_Where(mask, compute.input(value), compute.input(self)));

// == masked_fill.Tensor
TORCH_CHECK(value.dim() == 0,
            "masked_fill_ only supports a 0-dimensional value tensor, but "
            "got tensor with ",
            value.dim(),
            " dimension(s).");
return at::masked_fill(self, mask, value.item());
