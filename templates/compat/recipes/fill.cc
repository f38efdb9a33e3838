// Writes through any view, and refuses a number that the dtype cannot hold.
// 可写入任意视图；填充值溢出时抛出异常

// == fill_.Scalar
compat::_PD_FillChecked(self, value);
return self;

// == fill_.Tensor
TORCH_CHECK(
    value.dim() == 0,
    "fill_ only supports 0-dimension value tensor but got tensor with ",
    value.dim(),
    " dimensions.");
compat::_PD_Copy(self, value);
return self;

// == *
at::Tensor result = compat::_PD_EmptyLike(self);
return at::fill_(result, value);
