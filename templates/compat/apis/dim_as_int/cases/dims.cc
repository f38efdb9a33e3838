CASE(AnIntIsADim) {
  const auto x = Of({0, 2, 4, 1, 5, 9}, at::kFloat, {2, 3});
  SHOW(x.std(1));
  SHOW(x.var(0));
  SHOW(at::std(x, -1));
  SHOW(at::var(x, 1));
  SHOW(at::std_mean(x, 1));
  SHOW(at::var_mean(x, 0));
  SHOW(x.var(2));
}

CASE(ABoolIsStillUnbiased) {
  SHOW(Of({0, 2}).var(false));
  SHOW(at::std(Of({0, 2, 4}), true));
}
