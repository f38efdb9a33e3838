#include <c10/util/irange.h>

#include <type_traits>
#include <vector>

CASE(CountsFromZero) {
  for (const auto i : c10::irange(3)) SHOW(i);
}

CASE(CountsFromAStart) {
  SHOW(c10::irange(-2, 2));
  SHOW(c10::irange(1, Seq({2, 2}).numel()));
}

CASE(IsEmptyUnlessItRises) {
  SHOW(c10::irange(0));
  SHOW(c10::irange(-3));
  SHOW(c10::irange(5, 2));
}

CASE(HasTheTypeOfItsEnd) {
  SHOW(std::is_same_v<decltype(*c10::irange(0, size_t{2}).begin()), size_t>);
  SHOW(std::is_same_v<decltype(*c10::irange(int64_t{0}, 2).begin()), int>);
}

CASE(FillsAContainer) {
  const auto range = c10::irange(4);
  SHOW(std::vector<int>(range.begin(), range.end()));
  auto place = range.begin();
  SHOW(*place++);
  SHOW(place == range.end());
}
