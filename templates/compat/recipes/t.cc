// `transpose` of a matrix.
// 对不超过二维的 tensor 调用 `transpose`

// == *
TORCH_CHECK(self.dim() <= 2,
            "t() expects a tensor with <= 2 dimensions, but self is ",
            self.dim(),
            "D");
return at::transpose(self, 0, -1);
