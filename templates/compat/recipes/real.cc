// A real tensor is its own real part.
// 实数 tensor 返回其自身

// == *
return c10::isComplexType(self.scalar_type())
           ? at::Tensor(paddle::experimental::real(self._PD_GetInner()))
           : self;
