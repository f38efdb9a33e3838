// Whether ATen would give a result the channels-last layout, after this input.
inline bool _PD_SuggestsChannelsLast(const at::Tensor& input) {
  if ((input.dim() != 4 && input.dim() != 5) || input.numel() == 0 ||
      input.stride(1) == 0)
    return false;
  int64_t least = input.stride(1) * input.size(1);
  for (int64_t dim = input.dim() - 1; dim > 1; --dim) {
    if (input.stride(dim) < least) return false;
    least = input.stride(dim) * input.size(dim);
  }
  return input.stride(0) >= least && least != input.stride(1);
}

// As _PD_StoreOut, for the kernels of ATen that lay `out` out anew, like
// `input`, even if it has the right sizes.
inline at::Tensor& _PD_StorePacked(at::Tensor* out,
                                   const at::Tensor& result,
                                   const at::Tensor& input) {
  if (result.numel() == 0) {
    const auto empty = _PD_Cast(result._PD_GetInner(), out->scalar_type());
    return _PD_StoreOut(out, empty);
  }
  _PD_CheckOutType(*out, result.scalar_type());
  const auto channels_last = result.dim() == 4
                                 ? at::MemoryFormat::ChannelsLast
                                 : at::MemoryFormat::ChannelsLast3d;
  const auto strides = _PD_FormatStrides(result.sizes(),
                                         _PD_SuggestsChannelsLast(input)
                                             ? channels_last
                                             : at::MemoryFormat::Contiguous);
  _PD_Rebind(out, _PD_View(*out, {0}, {1}));
  _PD_ResizeOut(out, _PD_View(result, result.sizes(), strides));
  return _PD_Store(out, result);
}
