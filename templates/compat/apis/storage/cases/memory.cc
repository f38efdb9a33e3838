CASE(ShowsTheMemory) {
  const auto x = Seq({2, 3});
  SHOW(x.has_storage());
  SHOW(x.storage().nbytes());
  SHOW(x.storage().data() == x.data_ptr());
  SHOW(x.is_alias_of(x));
  SHOW(x.is_alias_of(Seq({2, 3})));
  SHOW(at::Tensor().has_storage());
}

CASE(SetToATensor) {
  const auto x = Seq({2}), y = Seq({2, 2}), same = x;
  x.set_(y);
  y.data_ptr<float>()[0] = 9;
  SHOW(same);
  SHOW(x.is_alias_of(y));
  SHOW(x.is_same(y));
  SHOW(x.set_(x));
}

CASE(SetToAStorage) {
  const auto y = Seq({6});
  SHOW(Seq({0}).set_(y.storage()));
  SHOW(Seq({0}).set_(y.storage(), 1, {2, 2}));
  SHOW(Seq({0}).set_(y.storage(), 1, {2, 2}, {1, 3}));
  SHOW(Seq({0}).set_(y, 4, {2}));
  SHOW(Seq({0}).set_(y.storage(), -1, {2}));
}

CASE(SetGrowsTheStorage) {
  const auto y = Seq({2});
  const auto x = Seq({0}).set_(y.storage(), 0, {100});
  x.data_ptr<float>()[0] = 9;
  SHOW(y);
}

CASE(SetToNothing) { SHOW(Seq({2}, at::kLong).set_()); }

CASE(SetData) {
  const auto x = Seq({2}), same = x;
  x.set_data(Seq({3}, at::kDouble));
  SHOW(same);
}
