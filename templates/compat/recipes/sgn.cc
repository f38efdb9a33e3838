// `sign`, for real tensors.
// 实数 tensor 调用 `sign`

// == *
TORCH_CHECK(!c10::isComplexType(self.scalar_type()),
            "sgn of a complex tensor is not supported now.");
return at::sign(self);
