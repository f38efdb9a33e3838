// The tensor and the mask broadcast.
// 输入与 mask 可互相广播

// == *
TORCH_CHECK(mask.scalar_type() == at::kBool,
            "masked_select: expected BoolTensor for mask");
const auto sizes = compat::_PD_BroadcastSizes(self.sizes(), mask.sizes());
const int64_t count = c10::multiply_integers(sizes);
if (count == 0) return compat::_PD_Empty({0}, self.options());
return paddle::experimental::masked_select(
    compat::_PD_Reshaped(compat::_PD_Expand(self, sizes), {count}),
    compat::_PD_Reshaped(compat::_PD_Expand(mask, sizes), {count}));
