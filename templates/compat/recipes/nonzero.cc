// Takes any dtype, and 0-dim and empty tensors.
// 支持任意 dtype，以及 0 维与空 tensor

// == *
return compat::_PD_Nonzero(self);
