CASE(NoCopyIfNothingChanges) {
  const auto x = Seq({3});
  SHOW(x.toType(at::kFloat).is_same(x));
  SHOW(x.cpu().is_same(x));
  SHOW(x.to(at::kCPU).is_same(x));
  SHOW(x.to(x.device()).is_same(x));
  SHOW(x.to(x.options()).is_same(x));
  SHOW(x.to(x.dtype()).is_same(x));
  SHOW(x.to("cpu").is_same(x));
  SHOW(x.to(at::kCPU, /*non_blocking=*/false, /*copy=*/true).is_same(x));
}

CASE(Casts) {
  const auto x = Of({1.5, -2.5});
  SHOW(x.toType(at::kInt));
  SHOW(x.to(at::kCPU, at::kDouble));
  SHOW(x.to(at::device(at::kCPU).dtype(at::kHalf)));
  SHOW(x.to(Seq({1}, at::kLong)));
}

CASE(Undefined) {
  TRY(at::Tensor().cpu());
  TRY(at::Tensor().cuda());
  TRY(at::Tensor().pin_memory());
  SHOW(at::Tensor().type().toString());
}

CASE(Type) {
  const auto x = Seq({2}), y = Seq({2}, at::kLong);
  SHOW(x.type().scalarType());
  SHOW(x.type().is_cuda());
  SHOW(x.type().is_sparse());
  SHOW(x.type().device_type() == at::kCPU);
  SHOW(x.type().layout() == at::kStrided);
  SHOW(x.type().typeMeta() == x.dtype());
  SHOW(x.type() == Seq({5}).type());
  SHOW(x.type() != y.type());
  std::ostringstream out;
  out << y.type();
  SHOW(out.str());
}

CASE(TypeAsOptions) {
  const auto y = Seq({2}, at::kLong);
  SHOW(at::ones({2}, y.type()));
  SHOW(Seq({2}).to(y.type()));
}
