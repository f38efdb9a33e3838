// @swap `a._PD_GetInner().impl() == b._PD_GetInner().impl()` for `a.is_same(b)`
