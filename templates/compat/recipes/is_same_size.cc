// Compares the sizes.
// 比较两个 tensor 的形状

// == *
return self.sizes() == other.sizes();
