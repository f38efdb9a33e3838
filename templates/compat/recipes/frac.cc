// What `trunc` cuts off.
// 输入减去 `trunc` 的结果

// == *
compat::_PD_CheckFloating("frac", self.scalar_type());
return at::add(self, at::trunc(self), -1);
