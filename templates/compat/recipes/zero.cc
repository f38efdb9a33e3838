// Writes through any view.
// 可写入任意视图

// == zero_
compat::_PD_Fill(self, at::Scalar(0));
return self;

// == zero
return compat::_PD_Fill(compat::_PD_EmptyLike(self), at::Scalar(0));
