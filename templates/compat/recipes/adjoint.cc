// `transpose` of the last two dims, conjugated.
// 转置最后两个维度并取共轭

// == *
TORCH_CHECK(self.dim() != 1,
            "tensor.adjoint() is only supported on matrices or batches of "
            "matrices. Got 1-D tensor.");
return at::conj(self.dim() == 0 ? self : at::transpose(self, -2, -1));
