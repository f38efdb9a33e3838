// Multiplies by -1. Throws for bool.
// 乘以 -1；bool 抛出异常

// == *
TORCH_CHECK(self.scalar_type() != at::kBool,
            "Negation, the `-` operator, on a bool tensor is not supported.");
return at::mul(self, -1);
