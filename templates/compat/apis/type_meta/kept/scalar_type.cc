CASE(DtypeIsStillAScalarType) {
  const auto x = Seq({2}, at::kInt);
  const at::ScalarType type = x.dtype();
  SHOW(type);
  SHOW(std::string(c10::toString(x.dtype())));
  SHOW(c10::elementSize(x.dtype()));
  SHOW(static_cast<int>(x.dtype()) == static_cast<int>(at::kInt));
  switch (x.dtype()) {
    case at::kInt:
      SHOW(true);
      break;
    default:
      SHOW(false);
  }
}
