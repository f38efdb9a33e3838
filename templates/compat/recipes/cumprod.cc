// Integers multiply in int64. On the CPU only, floats multiply in double, as in libtorch.
// 整数在 int64 中累乘；仅在 CPU 上用 double 累乘浮点数，与 libtorch 一致

// == *
const auto type =
    dtype.value_or(compat::_PD_AccumulatingType(self.scalar_type()));
const compat::_PD_Rows rows(self.sizes(), dim);
const at::Tensor result =
    compat::_PD_Empty(self.sizes(), self.options().dtype(type));
if (self.numel() == 0) return result;
if (self.dim() == 0) return compat::_PD_Copy(result, self);
TORCH_CHECK(type != at::kBool, "cumprod is not implemented for Bool");
compat::_PD_Compute compute({"cumprod"}, type, {self});
if (type == at::kFloat) compute.use_double_on_cpu();
return rows.store(
    result, paddle::experimental::cumprod(compute.rounded(rows.of(self)), 1));
