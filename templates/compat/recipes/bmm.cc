// On the CPU only, integers are multiplied and summed without Paddle's kernel, which rounds them.
// 仅在 CPU 上，整数不使用 Paddle 的 matmul kernel（它会丢失精度），改为相乘再求和

// == bmm
namespace api = paddle::experimental;
TORCH_CHECK(
    self.dim() == 3 && mat2.dim() == 3 && self.size(0) == mat2.size(0),
    "bmm expects two batches of as many matrices");
TORCH_CHECK(self.size(2) == mat2.size(1),
            "shapes ",
            self.sizes(),
            " and ",
            mat2.sizes(),
            " cannot be multiplied");
const auto type = self.scalar_type();
const int64_t batch = self.size(0), rows = self.size(1), inner = self.size(2),
              columns = mat2.size(2);
if (self.numel() == 0 || columns == 0)
  return compat::_PD_Fill(
      compat::_PD_Empty({batch, rows, columns}, mat2.options()),
      at::Scalar(0));
compat::_PD_CheckSameType(self, mat2);
TORCH_CHECK(type != at::kBool, "bmm is not implemented for Bool");
const bool whole = self.is_cpu() && compat::_PD_Category(type) == 1;
compat::_PD_Compute compute(
    {"matmul"}, whole ? at::kLong : type, {self, mat2});
if (self.is_cpu()) compute.use_float();
const auto x = compute.rounded(compat::_PD_Reshaped(self, self.sizes())),
           y = compute.rounded(compat::_PD_Reshaped(mat2, mat2.sizes()));
if (!whole) return compute.output(api::matmul(x, y));
auto total = api::full({batch, rows, columns}, 0, x.dtype());
for (int64_t k = 0; k < inner; ++k) {
  total =
      api::add(total,
               api::multiply(compat::_PD_Slice(x, 2, k, 1)._PD_GetInner(),
                             compat::_PD_Slice(y, 1, k, 1)._PD_GetInner()));
}
return compat::_PD_Cast(total, type);

// == bmm.dtype
PD_THROW("bmm with out_dtype is not supported now.");
