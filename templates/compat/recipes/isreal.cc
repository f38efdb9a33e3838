// True everywhere, for real tensors.
// 实数 tensor 的结果全为真

// == *
TORCH_CHECK(!c10::isComplexType(self.scalar_type()),
            "isreal of a complex tensor is not supported now.");
return at::ones_like(self, at::kBool);
