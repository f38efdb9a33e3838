namespace at {
class Tensor {
 public:
  Tensor __and__(const Tensor& other) const { return bitwise_and(other); }
  Tensor& __iand__(const Tensor& other) const { return bitwise_and_(other); }
  Tensor __and__(const Scalar& other) const { return bitwise_and(other); }
  Tensor& __iand__(const Scalar& other) const { return bitwise_and_(other); }
  Tensor __or__(const Tensor& other) const { return bitwise_or(other); }
  Tensor& __ior__(const Tensor& other) const { return bitwise_or_(other); }
  Tensor __or__(const Scalar& other) const { return bitwise_or(other); }
  Tensor& __ior__(const Scalar& other) const { return bitwise_or_(other); }
  Tensor __xor__(const Tensor& other) const { return bitwise_xor(other); }
  Tensor& __ixor__(const Tensor& other) const { return bitwise_xor_(other); }
  Tensor __xor__(const Scalar& other) const { return bitwise_xor(other); }
  Tensor& __ixor__(const Scalar& other) const { return bitwise_xor_(other); }
  Tensor __lshift__(const Tensor& other) const { return bitwise_left_shift(other); }
  Tensor& __ilshift__(const Tensor& other) const { return bitwise_left_shift_(other); }
  Tensor __lshift__(const Scalar& other) const { return bitwise_left_shift(other); }
  Tensor& __ilshift__(const Scalar& other) const { return bitwise_left_shift_(other); }
  Tensor __rshift__(const Tensor& other) const { return bitwise_right_shift(other); }
  Tensor& __irshift__(const Tensor& other) const { return bitwise_right_shift_(other); }
  Tensor __rshift__(const Scalar& other) const { return bitwise_right_shift(other); }
  Tensor& __irshift__(const Scalar& other) const { return bitwise_right_shift_(other); }
};
}  // namespace at
