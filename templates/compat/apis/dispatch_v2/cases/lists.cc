#include <ATen/Dispatch_v2.h>

size_t SizeOf(at::ScalarType type) {
  return AT_DISPATCH_V2(type, "size_of", AT_WRAP([&] {
    const size_t one = 1, size = sizeof(scalar_t);
    return one * size;
  }), AT_EXPAND(AT_ALL_TYPES_AND_COMPLEX), AT_EXPAND(AT_BAREBONES_UNSIGNED_TYPES), at::kHalf);
}

CASE(TakesListsAndSingleTypes) {
  for (const auto type : {at::kChar, at::kDouble, at::kComplexDouble, at::kUInt16, at::kHalf, at::kBool}) SHOW(SizeOf(type));
}

CASE(TakesOneType) {
  SHOW(AT_DISPATCH_V2(at::kInt, "one", AT_WRAP([&] { return sizeof(scalar_t); }), at::kInt));
}
