// Scales and shifts the values of `randn`.
// 对 `randn` 的结果做缩放和平移

// == helper
inline void _PD_check_deviation(double std) {
  TORCH_CHECK(std >= 0, "normal expects std >= 0.0, but found std ", std);
}

inline void _PD_check_deviation(const at::Tensor& std) {
  // A device is not waited for.
  if (std.is_cpu() && std.numel() > 0) {
    _PD_check_deviation(at::Scalar(at::amin(std)._PD_GetInner()).to<double>());
  }
}

// `mean` and `std` are each a number or a tensor.
template <typename Mean, typename Deviation>
at::Tensor _PD_normal(at::IntArrayRef sizes,
                      const at::TensorOptions& options,
                      const Mean& mean,
                      const Deviation& std,
                      const std::optional<at::Generator>& generator) {
  _PD_check_deviation(std);
  at::Tensor result = at::randn(sizes, generator, options);
  // An empty result may have a dtype that cannot hold a number's fraction.
  const bool empty = result.numel() == 0;
  if (!empty || !std::is_same_v<Deviation, double>) result.mul_(std);
  if (!empty || !std::is_same_v<Mean, double>) result.add_(mean);
  return result;
}

// == normal_functional
return compat::_PD_Copy(
    compat::_PD_EmptyLike(self),
    detail::_PD_normal(self.sizes(), self.options(), mean, std, generator));

// == normal.float_float
return detail::_PD_normal(size, options, mean, std, generator);

// == normal.Tensor_float
return detail::_PD_normal(mean.sizes(), mean.options(), mean, std, generator);

// == normal.float_Tensor
compat::_PD_CheckFits(mean, std.scalar_type());
return detail::_PD_normal(std.sizes(), std.options(), mean, std, generator);

// == normal.Tensor_Tensor
const auto sizes = compat::_PD_BroadcastSizes(mean.sizes(), std.sizes());
return detail::_PD_normal(sizes, mean.options(), mean, std, generator);

// == normal.float_float_out
return compat::_PD_StoreOut(
    &out, detail::_PD_normal(size, out.options(), mean, std, generator));

// == normal.Tensor_float_out
const auto sizes = compat::_PD_BroadcastSizes(mean.sizes(), out.sizes());
return compat::_PD_StoreOut(
    &out, detail::_PD_normal(sizes, out.options(), mean, std, generator));

// == normal.float_Tensor_out
compat::_PD_CheckFits(mean, out.scalar_type());
return compat::_PD_StoreOut(
    &out, detail::_PD_normal(std.sizes(), out.options(), mean, std, generator));

// == normal.Tensor_Tensor_out
const auto sizes = compat::_PD_BroadcastSizes(mean.sizes(), std.sizes());
return compat::_PD_StoreOut(
    &out, detail::_PD_normal(sizes, out.options(), mean, std, generator));
