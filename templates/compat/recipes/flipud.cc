// `flip` of the rows.
// 对第一维调用 `flip`

// == *
TORCH_CHECK(self.dim() >= 1, "Input must be >= 1-d.");
return at::flip(self, {0});
