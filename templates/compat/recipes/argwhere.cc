// `nonzero`, under NumPy's name.
// 与 `nonzero` 相同

// == *
return at::nonzero(self);
