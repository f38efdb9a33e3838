#include <ATen/TensorIndexing.h>

using at::indexing::Ellipsis;
using at::indexing::None;
using at::indexing::Slice;

CASE(ANumber) {
  SHOW(Seq({2, 3}).index_put_({1, -1}, 9));
  SHOW(Seq({2, 3}).index_put_({Slice(), Slice(None, None, 2)}, 0.5));
  SHOW(Seq({2, 3}).index_put_({Ellipsis}, true));
  SHOW(Seq({4}).index_put_({Of({3, 0}, at::kLong)}, 7));
  SHOW(Seq({3}).index_put_({Of({1, 0, 1}, at::kBool)}, -1));
  SHOW(Seq({}).index_put_({None}, 4));
}

CASE(ANumberTakesTheDtype) {
  SHOW(Seq({2}, at::kLong).index_put_({0}, 2.9));
  SHOW(Seq({2}, at::kByte).index_put_({0}, 300));
  SHOW(Seq({2}, at::kHalf).index_put_({Of({1}, at::kLong)}, 0.5));
}

CASE(IntoAView) {
  SHOW(Seq({2, 3}).index_put_({0}, Of({7, 8, 9}, at::kInt)));
  SHOW(Seq({2, 3}).index_put_({Slice(), Slice(1)}, Of({7, 8})));
  SHOW(Seq({2, 3}).index_put_({Slice(), 0}, Of({7, 8}, at::kFloat, {1, 1, 2})));
  SHOW(Seq({2, 3}).index_put_({0}, Of({7, 8})));
}

CASE(ThroughTensors) {
  const auto i = Of({2, 0}, at::kLong);
  SHOW(Seq({2, 3}).index_put_({Slice(), i}, Of({7, 8})));
  SHOW(Seq({3, 4}).index_put_({i, Slice(1, None, 2)}, Seq({2, 2})));
  SHOW(Seq({3, 3}).index_put_({i, 1}, Of({7, 8}, at::kFloat, {1, 2})));
  SHOW(Seq({2, 3}).index_put_({Of({0, 1}, at::kBool), i}, Of({7, 8})));
  SHOW(Seq({3}).index_put_({i}, Of({7, 8}, at::kDouble)));
  SHOW(Seq({2}).index_put_({i}, 1));
}

CASE(ValuesMayNotBeTheTarget) {
  auto x = Seq({3});
  TRY(x.index_put_({Of({2, 0, 1}, at::kLong)}, x));
}

CASE(Bools) {
  SHOW(Seq({2}).index_put_({true}, Of({7, 8}, at::kInt)));
  SHOW(Seq({2}).index_put_({false}, Seq({5})));
  SHOW(Seq({2}).index_put_({Slice(), false}, 7));
}

CASE(ChangesEveryHandle) {
  auto x = Seq({3});
  const auto same = x;
  x.index_put_({0}, 5).index_put_({Slice(2)}, 6);
  SHOW(same);
}

CASE(StillAccumulates) {
  SHOW(Seq({3}).index_put_({Of({1, 1}, at::kLong)}, Of({2, 3}), true));
}
