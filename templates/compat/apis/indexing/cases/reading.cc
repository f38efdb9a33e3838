#include <ATen/TensorIndexing.h>

#include <vector>

using at::indexing::Ellipsis;
using at::indexing::None;
using at::indexing::Slice;

CASE(Slices) {
  const auto x = Seq({3, 4});
  SHOW(x.index({Slice(1, 3)}));
  SHOW(x.index({Slice(), Slice(None, None, 2)}));
  SHOW(x.index({Slice(-2), Slice(1, -1)}));
  SHOW(x.index({Slice(2, 1), Slice(-100, 100, 3)}));
  SHOW(x.index({Slice(None, None, -1)}));
  SHOW(x.index({Slice(None, None, 0)}));
}

CASE(Integers) {
  const auto x = Seq({3, 4});
  SHOW(x.index({0}));
  SHOW(x.index({-1, int64_t{2}}));
  SHOW(x.index({Slice(), 1}));
  SHOW(x.index({3}));
  SHOW(x.index({0, 0, 0}));
  SHOW(Seq({}).index({0}));
}

CASE(NoneAndEllipsis) {
  const auto x = Seq({2, 3, 2});
  SHOW(x.index({None, 1, None}));
  SHOW(x.index({Ellipsis, 0}));
  SHOW(x.index({0, "...", None, Slice(1)}));
  SHOW(x.index({0, 0, 0, Ellipsis}));
  SHOW(Seq({}).index({Ellipsis, None}));
  SHOW(x.index({".."}));
}

CASE(Bools) {
  const auto x = Seq({2, 2});
  SHOW(x.index({true}));
  SHOW(x.index({Slice(), false}));
  SHOW(x.index({true, 1, true}));
  SHOW(x.index({Of({1}, at::kBool).select(0, 0)}));
}

CASE(Tensors) {
  const auto x = Seq({2, 3, 4}), i = Of({1, -2}, at::kLong);
  SHOW(x.index({i}));
  SHOW(x.index({Slice(), i}));
  SHOW(x.index({Ellipsis, i}));
  SHOW(x.index({i, Slice(1), i}));
  SHOW(x.index({Slice(), i, i}));
  SHOW(x.index({0, Slice(), i}));
  SHOW(x.index({None, i, None, Of({0, 2}, at::kInt, {2, 1})}));
  SHOW(x.index({Slice(), i.select(0, 0)}));
  SHOW(x.index({Of({2}, at::kLong)}));
  SHOW(x.index({Of({1})}));
}

CASE(Masks) {
  const auto x = Seq({2, 2, 3}), mask = Of({1, 0, 0, 1}, at::kBool, {2, 2});
  SHOW(x.index({mask}));
  SHOW(x.index({mask, 1}));
  SHOW(x.index({mask, Slice(1)}));
  SHOW(x.index({mask, Of({2, 0}, at::kLong)}));
  SHOW(x.index({Ellipsis, Of({1, 0, 1}, at::kBool)}));
  SHOW(x.index({Slice(), mask}));
}

CASE(BasicIndicesGiveAView) {
  const auto x = Seq({3, 4});
  x.index({Slice(0, 2), Slice(1, None, 2)}).zero_();
  x.index({-1, None}).zero_();
  SHOW(x);
}

CASE(TensorsGiveACopy) {
  const auto x = Seq({3});
  x.index({Of({1, 2}, at::kLong)}).zero_();
  SHOW(x);
}

CASE(AListMadeAtRunTime) {
  std::vector<at::indexing::TensorIndex> indices;
  SHOW(Seq({2, 3}).index(indices));
  indices.emplace_back(Slice());
  indices.emplace_back(2);
  SHOW(Seq({2, 3}).index(indices));
  SHOW(indices[1].is_integer());
}
