// Numbers and 0-dim tensors count for less, as in PyTorch.
// Scalar 与 0 维 tensor 在类型提升中的优先级较低，与 PyTorch 一致

// == result_type.Scalar_Tensor
return compat::_PD_ResultType(scalar, tensor);

// == result_type.Scalar_Scalar
return compat::_PD_ResultType(scalar1, scalar2);

// == *
return compat::_PD_ResultType(tensor, other);
