// The number of elements.
// 返回元素个数

// == *
return self._PD_GetInner().numel();
