// A real tensor is its own conjugate. Paddle conjugates a complex one at once.
// 实数 tensor 返回其自身；复数 tensor 立即计算共轭

// == *
return c10::isComplexType(self.scalar_type())
           ? at::Tensor(paddle::experimental::conj(self._PD_GetInner()))
           : self;
