// Runs the kernel on a batch of matrices.
// 将输入视为一批矩阵后调用 kernel

// == *
TORCH_CHECK(self.dim() >= 2,
            "tril: input tensor must have at least 2 dimensions");
if (self.numel() == 0) return compat::_PD_Clone(self);
const int64_t rows = self.size(-2), columns = self.size(-1);
const compat::_PD_Compute compute({"tril"}, self.scalar_type(), {self});
const auto x = compat::_PD_Reshaped(
    compute.input(self), {self.numel() / (rows * columns), rows, columns});
return compat::_PD_Reshaped(compute.output(paddle::experimental::tril(
                                x, std::clamp(diagonal, -rows, columns))),
                            self.sizes());
