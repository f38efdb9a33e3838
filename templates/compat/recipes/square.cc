// `mul` of the tensor with itself. Bool gives int64.
// 与自身 `mul`；bool 输入得到 int64

// == *
const compat::_PD_Compute compute(
    {},
    self.scalar_type() == at::kBool ? at::kLong : self.scalar_type(),
    {self});
const at::Tensor x = compute.input(self);
return compute.pointwise_output(at::mul(x, x));
