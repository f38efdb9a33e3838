// `sum` of the elements as bools.
// 转为 bool 后调用 `sum`

// == count_nonzero.dim_IntList
return at::sum(compat::_PD_Cast(self._PD_GetInner(), at::kBool), dim);

// == count_nonzero
return at::count_nonzero(self,
                         dim ? at::IntArrayRef(*dim) : at::IntArrayRef());
