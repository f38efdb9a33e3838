// `flip` of the columns.
// 对第二维调用 `flip`

// == *
TORCH_CHECK(self.dim() >= 2, "Input must be >= 2-d.");
return at::flip(self, {1});
