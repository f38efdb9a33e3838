CASE(Integers) {
  const auto x = Seq({3, 2});
  for (const int i : {-4, -3, -1, 0, 2, 3}) SHOW(x[i]);
  SHOW(x[size_t{1}][-1]);
  SHOW(x[0][0][0]);
  SHOW(Seq({2, 0})[1]);
}

CASE(ScalarsAndTensors) {
  const auto x = Seq({3, 2});
  SHOW(x[at::Scalar(1)]);
  SHOW(x[at::Scalar(1.0)]);
  SHOW(x[Of({-1}, at::kInt)[0]]);
  SHOW(x[Of({1}, at::kLong)]);
  SHOW(x[Of({1})[0]]);
  SHOW(x[Of({1}, at::kBool)[0]]);
  SHOW(x[at::Tensor()]);
}

CASE(AssignmentWrites) {
  const auto x = Seq({3, 2});
  x[0] = 7;
  x[-1][0] = 0.5;
  x[1] = Of({8, 9}, at::kLong);
  x[0][1] = x[1][0];
  SHOW(x);
  TRY(x[0] = Seq({3}));
}

CASE(AssignmentToAVariableRebinds) {
  const auto x = Seq({2, 2});
  auto row = x[0];
  row = x[1];
  SHOW(x);
  SHOW(row);
}

CASE(EveryDtype) {
  for (const auto type : {at::kBool, at::kChar, at::kShort, at::kHalf, at::kBFloat16, at::kComplexFloat}) {
    const auto x = Of({0, 0}, type);
    x[1] = 1;
    SHOW(x);
  }
}
