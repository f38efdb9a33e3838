// Runs the kernel on rows. Half and bfloat16 round once, at the end.
// 将输入视为若干行计算；half / bfloat16 只在最后舍入一次

// == *
namespace api = paddle::experimental;
const auto type = dtype.value_or(self.scalar_type());
const at::Tensor result =
    compat::_PD_Empty(self.sizes(), self.options().dtype(type));
const compat::_PD_Rows rows(self.sizes(), dim);
if (self.numel() == 0) return result;
compat::_PD_CheckFloating("softmax", type);
compat::_PD_Compute compute({}, type, {self});
compute.use_float();
// Paddle's softmax clips its input at 64 below the largest value.
const auto x = compute.rounded(rows.of(self));
const auto powers =
    api::exp(api::subtract(x, api::max(x, {1}, /*keepdim=*/true)));
return rows.store(
    result,
    api::divide(powers,
                api::sum(powers, {1}, powers.dtype(), /*keepdim=*/true)));
