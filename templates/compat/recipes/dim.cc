// The number of dims.
// 返回维数

// == *
return self._PD_GetInner().dims().size();
