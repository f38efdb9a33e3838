// `add`, with `alpha` negated. Throws for a bool operand.
// 将 `alpha` 取负后调用 `add`；bool 操作数抛出异常

// == *
TORCH_CHECK(
    self.scalar_type() != at::kBool &&
        compat::_PD_Operand(other).type != at::kBool,
    "Subtraction, the `-` operator, with a bool tensor is not supported.");
const auto kind = compat::_PD_Operand(alpha).type;
TORCH_CHECK(kind != at::kBool,
            "Boolean alpha only supported for Boolean results.");
return at::add(self,
               other,
               kind == at::kLong ? at::Scalar(-alpha.to<int64_t>())
                                 : at::Scalar(-alpha.to<double>()));
