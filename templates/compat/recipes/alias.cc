// A new handle on the same memory.
// 返回共享同一块内存的新 tensor

// == *
return compat::_PD_View(self, self.sizes(), self.strides());
