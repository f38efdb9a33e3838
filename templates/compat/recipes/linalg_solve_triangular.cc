// Runs Paddle's triangular_solve.
// 调用 Paddle 的 triangular_solve

// == linalg_solve_triangular
const compat::_PD_SquareMatrices matrices("linalg.solve_triangular", self);
const auto sizes = matrices.sizes_with(B, left);
if (c10::multiply_integers(sizes) == 0)
  return matrices.by_columns(compat::_PD_Empty(sizes, self.options()), sizes);
// XA = B is the same equation with every matrix transposed.
const auto sided = [&](const at::Tensor& x) {
  return left ? x : matrices.transposed(x);
};
const auto known =
    compat::_PD_Cast(matrices.stacked(sided(B), sizes), self.scalar_type());
return matrices.by_columns(sided(paddle::experimental::triangular_solve(
                               matrices.stacked(self, sizes),
                               known,
                               upper,
                               /*transpose=*/!left,
                               unitriangular)),
                           sizes);

// == linalg_solve_triangular.out
const at::Tensor result =
    at::linalg_solve_triangular(self, B, upper, left, unitriangular);
compat::_PD_CheckOutType(out, result.scalar_type());
compat::_PD_ResizeOut(&out, result);
// ATen converts `B` only by copying it into an `out` that BLAS can write.
const auto packed = [](const at::Tensor& x) {
  return compat::_PD_HasFormat(x, at::MemoryFormat::Contiguous);
};
if (!packed(out) && !packed(compat::_PD_SquareMatrices::transposed(out)))
  compat::_PD_CheckSameType(self, B);
return compat::_PD_StoreOut(&out, result);
