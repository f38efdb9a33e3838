// Asks the dtype.
// 根据 dtype 判断

// == *
return c10::isComplexType(self.scalar_type());
