// `clamp`, in the input's dtype.
// 在输入的 dtype 中调用 `clamp`

// == *
const auto type = self.scalar_type();
TORCH_CHECK(type != at::kBool, "Bool inputs not supported for hardtanh");
if (c10::isFloatingType(type)) return at::clamp(self, min_val, max_val);
for (const at::Scalar& bound : {min_val, max_val}) {
  compat::_PD_CheckFits(bound, at::kLong);
  TORCH_CHECK(type != at::kByte || bound.to<int64_t>() >= 0,
              "cannot do hardtanh on an unsigned type with negative limits");
}
return at::clamp(self, min_val.to<int64_t>(), max_val.to<int64_t>());
