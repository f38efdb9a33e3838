// `expand`, to the other tensor's sizes.
// 以另一个 tensor 的形状调用 `expand`

// == *
return self.expand(other.sizes());
