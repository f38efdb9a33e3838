// A view with one more dim.
// 返回增加一个维度的视图

// == *
dim = compat::_PD_WrapDim(dim, self.dim() + 1);
auto sizes = self.sizes().vec(), strides = self.strides().vec();
strides.insert(strides.begin() + dim,
               dim < self.dim() ? sizes[dim] * strides[dim] : 1);
sizes.insert(sizes.begin() + dim, 1);
return compat::_PD_View(self, sizes, strides);
