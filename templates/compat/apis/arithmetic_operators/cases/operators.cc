CASE(TwoTensors) {
  const auto x = Seq({2, 2}), y = Of({2, -4}, at::kInt);
  SHOW(x + y);
  SHOW(x - y);
  SHOW(x * y);
  SHOW(x / y);
  SHOW(x % y);
  SHOW(-y);
  SHOW(x + Seq({3}));
}

CASE(NumberOnTheRight) {
  const auto x = Of({3, -4}, at::kLong);
  SHOW(x + 1);
  SHOW(x - 0.5);
  SHOW(x * 2.f);
  SHOW(x / 2);
  SHOW(x % 3);
  SHOW(x + true);
}

CASE(NumberOnTheLeft) {
  const auto x = Of({2, -4});
  SHOW(1 + x);
  SHOW(1 - x);
  SHOW(0.5 * x);
  SHOW(1 / x);
  SHOW(7 % x);
}

CASE(NumberOnTheLeftTakesTheDtype) {
  const auto x = Of({2, 4}, at::kInt);
  SHOW(2.5 - x);
  SHOW(8 / x);
  SHOW(7.5 % x);
  SHOW(300 - Of({1}, at::kByte));
  SHOW(1 - Of({1}, at::kBool));
}

CASE(InPlace) {
  auto x = Seq({3});
  const auto same = x;
  x += 1;
  x *= x;
  x -= Of({1}, at::kInt);
  x /= 2;
  x += x;
  x *= 4;
  x -= 0.5;
  x /= Of({2});
  SHOW(same);
}

CASE(InPlaceKeepsDtypeAndShape) {
  auto x = Seq({2}, at::kLong);
  TRY(x += 0.5);
  TRY(x /= 2);
  TRY(x *= Seq({2, 2}, at::kLong));
  SHOW(x);
}

CASE(Chains) {
  const auto x = Seq({3}, at::kDouble);
  SHOW((1 - x * x) / (x + 1) * -x);
}
