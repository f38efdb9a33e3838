// A cast may not go down from complex to floating, integral or bool.
// 不允许沿 complex、浮点、整数、bool 的方向向下转换

// == *
return compat::_PD_Category(from_) <= compat::_PD_Category(to);
