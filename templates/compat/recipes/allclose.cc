// Whether `isclose` holds everywhere.
// 判断 `isclose` 是否处处成立

// == *
return !compat::_PD_Any(paddle::experimental::logical_not(
    at::isclose(self, other, rtol, atol, equal_nan)._PD_GetInner()));
