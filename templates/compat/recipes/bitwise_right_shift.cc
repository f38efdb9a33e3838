// Throws unless the promoted type is an integer.
// 类型提升的结果不是整数时抛出异常

// == helper
inline at::Tensor _PD_bitwise_right_shift(const compat::_PD_Operand& self,
                                          const compat::_PD_Operand& other) {
  const auto type = compat::_PD_ResultType(self, other);
  TORCH_CHECK(compat::_PD_Category(type) == 1,
              "bitwise_right_shift is not implemented for ",
              type);
  const compat::_PD_Compute compute(
      {"bitwise_right_shift"}, type, {self, other});
  return compute.pointwise_output(paddle::experimental::bitwise_right_shift(
      compute.input(self), compute.input(other)));
}

// == *
return detail::_PD_bitwise_right_shift(self, other);
