// Writes the first elements of the source where the mask is true.
// 将 source 的前若干元素依次写入 mask 为真的位置

// == *
TORCH_CHECK(
    mask.scalar_type() == at::kBool,
    "masked_scatter_ only supports boolean masks, but got mask with dtype ",
    mask.scalar_type());
compat::_PD_CheckSameType(self, source);
const auto sizes = compat::_PD_BroadcastSizes(self.sizes(), mask.sizes());
const at::Tensor result = compat::_PD_Clone(compat::_PD_Expand(self, sizes));
const compat::_PD_Selection selection(
    compat::_PD_Indexable(result),
    {compat::_PD_Indexable(compat::_PD_Expand(mask, sizes))});
const int64_t count = selection.sizes()[0];
TORCH_CHECK(count <= source.numel(),
            "Number of elements of source < number of ones in mask");
selection.write(compat::_PD_Slice(
    compat::_PD_Reshaped(source, {source.numel()}), 0, 0, count));
return result;
