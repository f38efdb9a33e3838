// `mm`, with the vector as a column.
// 将向量视为一列后调用 `mm`

// == *
TORCH_CHECK(self.dim() == 2 && vec.dim() == 1,
            "mv expects a matrix and a vector, but got ",
            self.dim(),
            " and ",
            vec.dim(),
            " dims");
return compat::_PD_Reshaped(at::mm(self, at::unsqueeze(vec, 1)),
                            {self.size(0)});
