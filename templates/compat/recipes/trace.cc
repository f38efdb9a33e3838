// `sum` of the `diagonal`.
// 对 `diagonal` 调用 `sum`

// == *
TORCH_CHECK(self.dim() == 2,
            "trace: expected a matrix, but got tensor with dim ",
            self.dim());
TORCH_CHECK(self.scalar_type() != at::kBool,
            "trace is not implemented for ",
            self.scalar_type());
return at::sum(at::diagonal(self));
