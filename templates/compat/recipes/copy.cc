// Broadcasts and casts the source, and never resizes the destination.
// 对 src 做广播与类型转换，不改变目标 tensor 的形状

// == copy_
if (compat::_PD_IsSame(self, src)) return self;
compat::_PD_CheckNoPartialOverlap(self, {src});
compat::_PD_Copy(self, src);
return self;

// == copy
return compat::_PD_Copy(compat::_PD_EmptyLike(self), src);
