CASE(IsPaddlesScalar) {
  const at::Scalar two = 2;
  const paddle::Scalar same = two;
  const at::Scalar back = same;
  SHOW(back.to<int>());
  SHOW(two.dtype() == phi::DataType::INT32);
  SHOW(two == back);
  const paddle::Tensor made = paddle::experimental::full({1}, two, two.dtype());
  SHOW(at::Scalar(made).to<float>());
}
