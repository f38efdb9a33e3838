// Shifts each row by its largest value.
// 每行先减去最大值，避免溢出

// == *
namespace api = paddle::experimental;
const auto type = dtype.value_or(self.scalar_type());
const at::Tensor result =
    compat::_PD_Empty(self.sizes(), self.options().dtype(type));
const compat::_PD_Rows rows(self.sizes(), dim);
if (self.numel() == 0) return result;
compat::_PD_CheckFloating("log_softmax", type);
compat::_PD_Compute compute({}, type, {self});
compute.use_float();
// Paddle's log_softmax clips its input at 64 below the largest value.
const auto x = compute.rounded(rows.of(self));
const auto shifted = api::subtract(x, api::max(x, {1}, /*keepdim=*/true));
const auto total =
    api::sum(api::exp(shifted), {1}, x.dtype(), /*keepdim=*/true);
// Along the last dim, ATen's CPU kernel rounds the sum and its logarithm.
const bool rounds =
    self.is_cpu() && compat::_PD_WrapDim(dim, self.dim()) >= self.dim() - 1;
return rows.store(
    result,
    api::subtract(shifted,
                  rounds ? compute.rounded(api::log(compute.rounded(total)))
                         : api::log(total)));
