#include <cmath>

CASE(EveryChoiceOfResults) {
  const auto x = Of({3, 1, 3, -2, 1, 3}, at::kLong, {2, 3});
  for (const bool inverse : {false, true}) {
    SHOW(at::_unique(x, /*sorted=*/false, inverse));
    for (const bool counts : {false, true}) SHOW(at::_unique2(x, /*sorted=*/true, inverse, counts));
  }
}

CASE(EveryDtype) {
  for (const auto type : {at::kBool, at::kByte, at::kChar, at::kShort, at::kInt, at::kHalf, at::kBFloat16, at::kFloat, at::kDouble})
    SHOW(at::_unique2(Of({1, 0, 1, 1}, type), true, true, true));
}

CASE(EachNanIsDistinct) {
  SHOW(at::_unique2(Of({NAN, 2, INFINITY, NAN, 2}), true, true, true));
}

CASE(EmptyAndWithoutDims) {
  SHOW(at::_unique2(Seq({0, 3}), true, true, true));
  SHOW(at::_unique2(Seq({}), true, true, true));
}
