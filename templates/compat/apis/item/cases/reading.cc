CASE(FromEveryDtype) {
  for (const auto type : {at::kBool, at::kByte, at::kChar, at::kShort, at::kInt, at::kLong, at::kHalf, at::kBFloat16, at::kFloat, at::kDouble, at::kComplexFloat}) {
    const auto x = Of({1}, type);
    SHOW(x.item<bool>());
    SHOW(x.item<int>());
    SHOW(x.item<double>());
    SHOW(static_cast<float>(x.item<at::Half>()));
    SHOW(x.item().type());
  }
}

CASE(Truncates) {
  SHOW(Of({-2.9}).item<int64_t>());
  SHOW(Of({0.25}).item<bool>());
  SHOW(Of({7}, at::kLong).item().toLong());
}

CASE(RefusesWhatDoesNotFit) {
  SHOW(Of({1099511627776.0}, at::kLong).item<int>());
  SHOW(+Of({300}, at::kInt).item<uint8_t>());
  SHOW(+Of({-1}, at::kInt).item<uint8_t>());
  SHOW(Of({1e300}, at::kDouble).item<float>());
  SHOW(Of({std::nan("")}).item<int>());
}

CASE(KeepsAllBitsOfALong) {
  const auto x = Seq({1}, at::kLong);
  *x.data_ptr<int64_t>() = INT64_MAX - 1;
  SHOW(x.item<int64_t>());
}

CASE(Complex) {
  const auto x = Seq({1}, at::kComplexFloat);
  *static_cast<c10::complex<float>*>(x.data_ptr()) = c10::complex<float>(1, 2);
  SHOW(x.item<c10::complex<double>>() == c10::complex<double>(1, 2));
  SHOW(x.item<double>());
}

CASE(NeedsOneElement) {
  SHOW(Seq({1, 1, 1}).item<float>());
  SHOW(Seq({2}).item<float>());
  SHOW(Seq({0}).item<float>());
  SHOW(at::Tensor().item<float>());
}
