// `le` and `ge`, as Paddle's kernel takes floats within 1e-8 for equal.
// 由 `le` 与 `ge` 得到（Paddle 的 kernel 把相差 1e-8 以内的浮点数视为相等）

// == helper
inline at::Tensor _PD_eq(const compat::_PD_Operand& self,
                         const compat::_PD_Operand& other) {
  namespace api = paddle::experimental;
  const auto type = compat::_PD_ResultType(self, other);
  const compat::_PD_Compute compute(
      {"equal", "less_equal", "greater_equal"}, type, {self, other});
  const auto x = compute.input(self), y = compute.input(other);
  // The kernel lacks these two, whose bits can be compared instead.
  if (type == at::kUInt32 || type == at::kUInt64)
    return compute.pointwise_output(
        api::equal(compat::_PD_Bits(x), compat::_PD_Bits(y)));
  return compute.pointwise_output(
      c10::isFloatingType(type)
          ? api::logical_and(api::less_equal(x, y), api::greater_equal(x, y))
          : api::equal(x, y));
}

// == *
return detail::_PD_eq(self, other);
