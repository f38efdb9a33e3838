// `view`, with the other tensor's sizes.
// 以另一个 tensor 的形状调用 `view`

// == *
return self.view(other.sizes());
