// The tensor itself. Throws for bool.
// 返回原 tensor；bool 抛出异常

// == *
TORCH_CHECK(self.scalar_type() != at::kBool,
            "The `+` operator, on a bool tensor is not supported.");
return self;
