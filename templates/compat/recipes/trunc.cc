// Integers stay as they are, where Paddle's kernel rounds large ones.
// 整数保持不变（Paddle 的 kernel 会丢失大整数的精度）

// == *
TORCH_CHECK(self.scalar_type() != at::kBool,
            "trunc is not implemented for Bool");
if (!c10::isFloatingType(self.scalar_type()))
  return compat::_PD_Clone(self, at::MemoryFormat::Preserve);
const compat::_PD_Compute compute({"trunc"}, self.scalar_type(), {self});
return compute.pointwise_output(
    paddle::experimental::trunc(compute.input(self)));
