// Paddle's not_equal. Floats are compared by order, as that kernel takes close ones for equal.
// 调用 Paddle 的 not_equal；该 kernel 把相近的浮点数视为相等，因此浮点数按大小比较

// == helper
inline at::Tensor _PD_ne(const compat::_PD_Operand& self,
                         const compat::_PD_Operand& other) {
  namespace api = paddle::experimental;
  const auto type = compat::_PD_ResultType(self, other);
  const compat::_PD_Compute compute(
      {"not_equal", "less_equal", "greater_equal"}, type, {self, other});
  const auto x = compute.input(self), y = compute.input(other);
  // The kernel lacks these two, whose bits can be compared instead.
  if (type == at::kUInt32 || type == at::kUInt64)
    return compute.pointwise_output(
        api::not_equal(compat::_PD_Bits(x), compat::_PD_Bits(y)));
  return compute.pointwise_output(
      c10::isFloatingType(type)
          ? api::logical_not(api::logical_and(api::less_equal(x, y),
                                              api::greater_equal(x, y)))
          : api::not_equal(x, y));
}

// == *
return detail::_PD_ne(self, other);
