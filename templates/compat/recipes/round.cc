// Halves go to the even neighbour.
// 恰在中间的值舍入到偶数

// == round
TORCH_CHECK(self.scalar_type() != at::kBool,
            "round is not implemented for Bool");
if (!c10::isFloatingType(self.scalar_type()))
  return compat::_PD_Clone(self, at::MemoryFormat::Preserve);
const compat::_PD_Compute compute({"rint"}, self.scalar_type(), {self});
return compute.pointwise_output(
    paddle::experimental::rint(compute.input(self)));

// == round.decimals
namespace api = paddle::experimental;
if (decimals == 0 && c10::isFloatingType(self.scalar_type()))
  return at::round(self);
compat::_PD_CheckFloating("round", self.scalar_type());
compat::_PD_Compute compute({}, self.scalar_type(), {self});
compute.use_float();
const auto x = compute.input(self);
const auto unit = compute.constant(std::pow(10, std::abs(decimals)));
return compute.pointwise_output(
    decimals > 0 ? api::divide(api::rint(api::multiply(x, unit)), unit)
                 : api::multiply(api::rint(api::divide(x, unit)), unit));
