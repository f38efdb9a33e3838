// @cold
#include <ATen/ATen.h>

enum Combination { SUM, MIN, MAX, AVG, PRODUCT };
struct Error {};

CASE(AnExtensionHasItsOwn) {
  SHOW(static_cast<int>(MAX));
  SHOW(sizeof(Error));
}
