CASE(TwoTensors) {
  const auto x = Seq({2, 2}), y = Of({2, 1}, at::kInt);
  SHOW(x == y);
  SHOW(x != y);
  SHOW(x < y);
  SHOW(x <= y);
  SHOW(x > y);
  SHOW(x >= y);
}

CASE(NumberOnTheRight) {
  const auto x = Of({0, 1, 2, std::nan("")});
  SHOW(x == 1);
  SHOW(x != 1);
  SHOW(x < 1);
  SHOW(x <= 1);
  SHOW(x > 1);
  SHOW(x >= 1);
}

CASE(NumberOnTheLeft) {
  const auto x = Seq({3}, at::kLong);
  SHOW(1.0 == x);
  SHOW(1.0 != x);
  SHOW(1.0 < x);
  SHOW(1.0 <= x);
  SHOW(1.0 > x);
  SHOW(1.0 >= x);
}

CASE(SizesStillCompareAsAWhole) {
  const auto x = Seq({2});
  SHOW(x.sizes() == x.sizes());
  SHOW(x == Seq({3}));
}
