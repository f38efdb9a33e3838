// @swap `inner = tensor._PD_GetInner();` for `inner = tensor.TensorBase::_PD_GetInner();`
