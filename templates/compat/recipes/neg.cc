// Multiplies by -1. Throws for bool.
// 乘以 -1；bool 抛出异常

// == *
TORCH_CHECK(self.scalar_type() != at::kBool,
            "Negation, the `-` operator, on a bool tensor is not supported.");
return compat::_PD_Unary(
    "scale", self.scalar_type(), self, [&](const paddle::Tensor& x) {
      namespace api = paddle::experimental;
      const auto negated = [](const paddle::Tensor& values) {
        return api::scale(values, -1, /*bias=*/-0.0);
      };
      // A complex product would spread an infinity to the other part.
      return c10::isComplexType(self.scalar_type()) && x.numel() > 0
                 ? api::complex(negated(api::real(x)), negated(api::imag(x)))
                 : negated(x);
    });

// == shortcut neg_
if (c10::isFloatingType(self.scalar_type()) &&
    compat::_PD_IsPlain("scale", {self})) {
  paddle::experimental::scale_(self._PD_GetInner(), -1, /*bias=*/-0.0);
  return self;
}
