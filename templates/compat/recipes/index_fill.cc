// Fills whole slices of a clone.
// 拷贝输入后，按索引填充整片数据

// == index_fill.int_Scalar
dim = compat::_PD_WrapDim(dim, self.dim());
compat::_PD_CheckIndexType(index, /*takes_int=*/false);
compat::_PD_CheckFits(value, self.scalar_type());
const at::Tensor result = compat::_PD_Clone(self);
compat::_PD_Selection(result, dim, index, /*wraps=*/true)
    .write(compat::_PD_Fill(compat::_PD_Empty({}, self.options()), value));
return result;

// == index_fill.int_Tensor
TORCH_CHECK(value.dim() == 0,
            "index_fill_ only supports a 0-dimensional value tensor, but got "
            "tensor with ",
            value.dim(),
            " dimension(s).");
return at::index_fill(self, dim, index, value.item());
