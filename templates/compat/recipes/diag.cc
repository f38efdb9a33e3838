// `diag_embed` of a vector, or a copy of a matrix's `diagonal`.
// 向量调用 `diag_embed`，矩阵返回 `diagonal` 的拷贝

// == *
TORCH_CHECK(self.dim() == 1 || self.dim() == 2,
            "diag(): Supports 1D or 2D tensors. Got ",
            self.dim(),
            "D");
return self.dim() == 1 ? at::diag_embed(self, diagonal)
                       : compat::_PD_Clone(at::diagonal(self, diagonal));
