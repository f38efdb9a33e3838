#include <vector>

const std::vector<at::ScalarType> kTypes = {at::kBool, at::kByte, at::kChar, at::kShort, at::kInt, at::kLong, at::kHalf, at::kBFloat16, at::kFloat, at::kDouble, at::kComplexFloat, at::kComplexDouble, at::kUInt16, at::kUInt64, at::kFloat8_e4m3fn};

// What the function says of each pair of dtypes, with "-" where it throws.
template <typename Function>
std::string Table(at::ScalarType a, Function function) {
  std::ostringstream row;
  for (const auto b : kTypes) {
    try {
      row << function(a, b) << ' ';
    } catch (const std::exception&) {
      row << "- ";
    }
  }
  return row.str();
}

CASE(Promotion) {
  for (const auto a : kTypes) SHOW(Table(a, c10::promoteTypes));
  SHOW(at::promoteTypes(at::kInt, at::ScalarType::Undefined) == at::ScalarType::Undefined);
}

CASE(Casting) {
  for (const auto a : kTypes) SHOW(Table(a, c10::canCast));
}

CASE(Kinds) {
  for (const auto type : kTypes) {
    SHOW(c10::isSignedType(type));
    SHOW(c10::isQIntType(type));
    SHOW(c10::toRealValueType(type));
  }
  SHOW(c10::isSignedType(at::ScalarType::QInt8));
}

CASE(ComplexOf) {
  for (const auto type : {at::kInt, at::kBFloat16, at::kFloat, at::kDouble, at::kComplexFloat}) SHOW(c10::toComplexType(type));
}

CASE(ListsOfTypes) {
#define SHOW_SIZE(type, name) SHOW(sizeof(type) == c10::elementSize(at::k##name));
  AT_FORALL_SCALAR_TYPES(SHOW_SIZE)
#undef SHOW_SIZE
}

CASE(TensorsOfUInt64) {
  const auto x = Seq({2}, at::kLong).view(at::kUInt64);
  SHOW(x.scalar_type());
  SHOW(x.element_size());
  SHOW(x.view(at::kLong));
}
