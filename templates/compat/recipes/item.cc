// Gives a bool, an integer or a double, and waits for the device.
// 返回 bool、整数或 double 类型的 Scalar，会同步设备

// == *
TORCH_CHECK(self.numel() == 1,
            "a Tensor with ",
            self.numel(),
            " elements cannot be converted to Scalar");
paddle::Tensor value = self._PD_GetInner();
if (value.is_sparse_coo_tensor())
  value = paddle::experimental::sparse::to_dense(
      paddle::experimental::sparse::coalesce(value));
if (value.dtype() == phi::DataType::UINT64)
  return static_cast<uint64_t>(
      at::Scalar(compat::_PD_Bits(compat::_PD_Reshaped(value, {1})))
          .to<int64_t>());
const at::ScalarType widest[] = {
    at::kBool, at::kLong, at::kDouble, at::kComplexDouble};
return at::Scalar(
    compat::_PD_Cast(compat::_PD_Reshaped(value, {1}),
                     widest[compat::_PD_Category(self.scalar_type())]));

// == members
template <typename T>
T item() const {
  return item().to<T>();
}
