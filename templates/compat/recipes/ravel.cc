// `view` of the contiguous tensor as one dim.
// 先连续化，再 `view` 为一维

// == *
return self.contiguous().view(at::IntArrayRef{self.numel()});
