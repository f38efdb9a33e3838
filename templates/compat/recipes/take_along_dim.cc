// `gather`, where the other dims broadcast.
// 其余维度广播后调用 `gather`

// == *
if (!dim)
  return at::gather(
      self.view(at::IntArrayRef{-1}), 0, indices.view(at::IntArrayRef{-1}));
compat::_PD_CheckIndexType(indices, /*takes_int=*/false);
TORCH_CHECK(self.dim() > 0 && self.dim() == indices.dim(),
            "torch.take_along_dim(): input and indices should have the same "
            "number of dimensions");
const int64_t along = compat::_PD_WrapDim(*dim, self.dim());
auto sizes = self.sizes().vec();
sizes[along] = indices.size(along);
sizes = compat::_PD_BroadcastSizes(sizes, indices.sizes());
const at::Tensor places = compat::_PD_Expand(indices, sizes);
sizes[along] = self.size(along);
if (places.numel() == 0 || sizes[along] == 0)
  return at::gather(compat::_PD_Expand(self, sizes), along, places);
// Any index wraps around.
const auto values = compat::_PD_Reshaped(places, places.sizes());
return at::gather(
    compat::_PD_Expand(self, sizes),
    along,
    paddle::experimental::remainder(
        values, paddle::experimental::full_like(values, sizes[along])));
