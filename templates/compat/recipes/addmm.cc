// `mm`, scaled and added before the one rounding. With `beta` 0, `self` is not read.
// 调用 `mm`，缩放相加后只舍入一次；`beta` 为 0 时不读取 `self`

// == addmm
compat::_PD_CheckSameType(self, mat1);
compat::_PD_CheckSameType(self, mat2);
compat::_PD_Compute compute({"add", "multiply"}, self.scalar_type(), {self});
compute.use_float();
const at::Tensor product = at::mm(compute.input(mat1), compute.input(mat2));
const at::Tensor addend = compat::_PD_Expand(self, product.sizes());
if (product.numel() == 0) return compute.output(product);
if (mat1.numel() == 0) {
  at::Tensor result =
      compat::_PD_Copy(compat::_PD_Empty(product.sizes(), self.options()),
                       beta.to<double>() == 0 ? product : addend);
  return beta.to<double>() == 0 ? result : result.mul_(beta);
}
TORCH_CHECK(self.scalar_type() != at::kBool,
            "addmm is not implemented for Bool");
const auto scaled = [&](const at::Tensor& x, const at::Scalar& factor) {
  compat::_PD_CheckFits(factor,
                        c10::isReducedFloatingType(self.scalar_type())
                            ? at::kFloat
                            : self.scalar_type());
  return factor.to<double>() == 0
             ? paddle::experimental::full_like(product._PD_GetInner(), 0)
             : paddle::experimental::multiply(
                   compat::_PD_Reshaped(x, x.sizes()),
                   compute.constant(factor));
};
return compute.output(paddle::experimental::add(
    scaled(compute.input(addend), beta), scaled(product, alpha)));

// == addmm.dtype
PD_THROW("addmm with out_dtype is not supported now.");
