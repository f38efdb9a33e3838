// A view where the strides allow one, and else a copy. A size of 0 means 0.
// strides 允许时返回视图，否则拷贝；形状中的 0 表示大小为 0

// == *
const auto sizes = compat::_PD_InferSize(shape, self.numel());
const auto viewed = compat::_PD_ViewAs(self, sizes);
return viewed ? *viewed : at::Tensor(compat::_PD_Reshaped(self, sizes));
