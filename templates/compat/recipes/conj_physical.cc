// `conj`, which Paddle never defers.
// 调用 `conj`（Paddle 不做惰性共轭）

// == conj_physical
return at::conj(self);

// == conj_physical_
return c10::isComplexType(self.scalar_type())
           ? compat::_PD_Store(&self, at::conj(self))
           : self;
