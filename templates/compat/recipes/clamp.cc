// `maximum`, then `minimum`. NaN in a bound spreads.
// 依次调用 `maximum` 与 `minimum`；边界中的 NaN 会传播

// == helper
inline at::Tensor _PD_clamp(const at::Tensor& self,
                            const std::optional<compat::_PD_Operand>& min,
                            const std::optional<compat::_PD_Operand>& max) {
  TORCH_CHECK(min || max,
              "torch.clamp: At least one of 'min' or 'max' must not be None");
  std::vector<compat::_PD_Operand> operands = {self};
  if (min) operands.push_back(*min);
  if (max) operands.push_back(*max);
  const auto type = compat::_PD_ResultType(operands);
  TORCH_CHECK(
      type != at::kBool || (operands.size() == 2 && operands[1].weight > 0),
      "clamp is not implemented for Bool");
  const compat::_PD_Compute compute({}, type, operands);
  at::Tensor result = compute.input(self);
  if (min) result = at::maximum(result, compute.input(*min));
  if (max) result = at::minimum(result, compute.input(*max));
  return compute.pointwise_output(result);
}

// == clamp
const at::Tensor result = detail::_PD_clamp(self, min, max);
const auto is_nan = [](const auto& bound) {
  return bound && std::isnan(bound->template to<double>());
};
for (const auto& bound : {min, max}) {
  if (bound && !is_nan(min) && !is_nan(max))
    compat::_PD_CheckFits(*bound, result.scalar_type());
}
return result;

// == clamp.Tensor
return detail::_PD_clamp(self, min, max);
