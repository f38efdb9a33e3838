// `clamp` at 0, which keeps NaN and takes integers.
// 以 0 为下界调用 `clamp`，保留 NaN 并支持整数

// == *
TORCH_CHECK(self.scalar_type() != at::kBool,
            "Boolean inputs not supported for relu");
return at::clamp(self, 0);
