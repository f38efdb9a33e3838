// One bool for the whole of two tensors, through `ne`.
// 通过 `ne` 比较形状与全部元素，返回一个 bool

// == *
return self.sizes() == other.sizes() && !compat::_PD_Any(at::ne(self, other));
