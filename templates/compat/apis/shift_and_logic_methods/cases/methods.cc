CASE(And) {
  const auto x = Of({12, 5, -7}, at::kInt), y = Of({1, 3, 2}, at::kInt);
  SHOW(x.__and__(y));
  SHOW(x.__and__(3));
  TRY(x.__iand__(y).__iand__(1));
  SHOW(x);
  TRY(Seq({2}).__and__(1));
}

CASE(Or) {
  const auto x = Of({12, 5, -7}, at::kInt), y = Of({1, 3, 2}, at::kInt);
  SHOW(x.__or__(y));
  SHOW(x.__or__(3));
  TRY(x.__ior__(y).__ior__(1));
  SHOW(x);
  TRY(Seq({2}).__or__(1));
}

CASE(Xor) {
  const auto x = Of({12, 5, -7}, at::kInt), y = Of({1, 3, 2}, at::kInt);
  SHOW(x.__xor__(y));
  SHOW(x.__xor__(3));
  TRY(x.__ixor__(y).__ixor__(1));
  SHOW(x);
  TRY(Seq({2}).__xor__(1));
}

CASE(LeftShift) {
  const auto x = Of({12, 5, -7}, at::kInt), y = Of({1, 3, 2}, at::kInt);
  SHOW(x.__lshift__(y));
  SHOW(x.__lshift__(3));
  TRY(x.__ilshift__(y).__ilshift__(1));
  SHOW(x);
  TRY(Seq({2}).__lshift__(1));
}

CASE(RightShift) {
  const auto x = Of({12, 5, -7}, at::kInt), y = Of({1, 3, 2}, at::kInt);
  SHOW(x.__rshift__(y));
  SHOW(x.__rshift__(3));
  TRY(x.__irshift__(y).__irshift__(1));
  SHOW(x);
  TRY(Seq({2}).__rshift__(1));
}
