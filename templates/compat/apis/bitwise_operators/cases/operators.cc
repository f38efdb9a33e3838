CASE(Masks) {
  const auto a = Of({0, 0, 1, 1}, at::kBool), b = Of({0, 1, 0, 1}, at::kBool);
  SHOW(a & b);
  SHOW(a | b);
  SHOW(a ^ b);
  SHOW(~a);
}

CASE(Numbers) {
  const auto x = Of({6, -1}, at::kInt);
  SHOW(x & 3);
  SHOW(x | 1);
  SHOW(x ^ 5);
  SHOW(3 & x);
  SHOW(1 | x);
  SHOW(5 ^ x);
}

CASE(InPlace) {
  auto x = Of({6, 9}, at::kLong);
  const auto same = x;
  x &= Of({3}, at::kLong);
  x |= Of({8, 16}, at::kInt);
  x ^= Of({1}, at::kBool);
  SHOW(same);
}

CASE(RefusesFloats) {
  SHOW(Seq({2}) & 1);
  SHOW(~Seq({2}));
}
