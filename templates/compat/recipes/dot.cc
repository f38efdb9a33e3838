// `mm` of a row and a column.
// 将两个向量视为一行与一列后调用 `mm`

// == *
TORCH_CHECK(self.dim() == 1 && tensor.dim() == 1,
            "1D tensors expected, but got ",
            self.dim(),
            "D and ",
            tensor.dim(),
            "D tensors");
TORCH_CHECK(self.scalar_type() != at::kBool,
            "dot is not implemented for Bool");
return compat::_PD_Reshaped(
    at::mm(at::unsqueeze(self, 0), at::unsqueeze(tensor, 1)), {});
