#include <ATen/Dispatch.h>

const std::vector<at::ScalarType> kTypes = {
    at::kBool, at::kByte, at::kChar, at::kShort, at::kInt, at::kLong,
    at::kHalf, at::kBFloat16, at::kFloat, at::kDouble, at::kComplexFloat,
    at::kComplexDouble};

// The dtypes that a macro takes, each named through its C++ type.
#define TAKEN(MACRO, ...)                                              \
  [] {                                                                 \
    std::string taken;                                                 \
    for (const auto type : kTypes) {                                   \
      try {                                                            \
        taken += MACRO(__VA_ARGS__, "taken", [&] {                     \
          return c10::toString(c10::CppTypeToScalarType<scalar_t>::value); \
        });                                                            \
      } catch (const c10::NotImplementedError&) {                      \
        taken += "-";                                                  \
      }                                                                \
    }                                                                  \
    return taken;                                                      \
  }()

CASE(PlainSets) {
  SHOW(TAKEN(AT_DISPATCH_ALL_TYPES, type));
  SHOW(TAKEN(AT_DISPATCH_INTEGRAL_TYPES, type));
  SHOW(TAKEN(AT_DISPATCH_FLOATING_TYPES, type));
  SHOW(TAKEN(AT_DISPATCH_FLOATING_TYPES_AND_HALF, type));
  SHOW(TAKEN(AT_DISPATCH_REDUCED_FLOATING_TYPES, type));
  SHOW(TAKEN(AT_DISPATCH_COMPLEX_TYPES, type));
  SHOW(TAKEN(AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES, type));
  SHOW(TAKEN(AT_DISPATCH_ALL_TYPES_AND_COMPLEX, type));
}

CASE(SetsWithMoreTypes) {
  SHOW(TAKEN(AT_DISPATCH_INTEGRAL_TYPES_AND, at::kBool, type));
  SHOW(TAKEN(AT_DISPATCH_COMPLEX_TYPES_AND, at::kHalf, type));
  SHOW(TAKEN(AT_DISPATCH_FLOATING_TYPES_AND, at::ScalarType::Half, type));
  SHOW(TAKEN(AT_DISPATCH_FLOATING_TYPES_AND2, at::kHalf, at::kBFloat16, type));
  SHOW(TAKEN(AT_DISPATCH_FLOATING_TYPES_AND4, at::kHalf, at::kInt, at::kBool, at::kLong, type));
  SHOW(TAKEN(AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1, at::kHalf, type));
  SHOW(TAKEN(AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2, at::kHalf, at::kInt, type));
  SHOW(TAKEN(AT_DISPATCH_ALL_TYPES_AND, at::kBool, type));
  SHOW(TAKEN(AT_DISPATCH_ALL_TYPES_AND2, at::kHalf, at::kBFloat16, type));
  SHOW(TAKEN(AT_DISPATCH_ALL_TYPES_AND3, at::kHalf, at::kBFloat16, at::kBool, type));
  SHOW(TAKEN(AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3, at::kHalf, at::kBFloat16, at::kBool, type));
}

CASE(RunsAKernel) {
  for (const auto type : {at::kInt, at::kDouble}) {
    const auto x = Seq({4}, type);
    int evaluated = 0;
    AT_DISPATCH_ALL_TYPES((++evaluated, x.scalar_type()), "square", ([&] {
      scalar_t *data = x.data_ptr<scalar_t>(), *end = data + x.numel();
      for (; data != end; ++data) *data *= *data;
    }));
    SHOW(x);
    SHOW(evaluated);
  }
}

CASE(NestsWithIndexTypes) {
  const auto sizes = [](at::ScalarType value, at::ScalarType index) {
    return AT_DISPATCH_FLOATING_TYPES(value, "outer", [&] {
      return AT_DISPATCH_INDEX_TYPES(index, "inner", [&] {
        return std::pair<size_t, size_t>(sizeof(scalar_t), sizeof(index_t));
      });
    });
  };
  SHOW(sizes(at::kDouble, at::kInt).first);
  SHOW(sizes(at::kDouble, at::kInt).second);
  SHOW(sizes(at::kFloat, at::kLong).second);
  SHOW(Says("\"inner\" not implemented for 'Short'", [&] { sizes(at::kFloat, at::kShort); }));
}

CASE(SwitchHasABodyForEachCase) {
  const auto kind = [](at::ScalarType type) {
    return AT_DISPATCH_SWITCH(type, "kind",
        AT_DISPATCH_CASE_INTEGRAL_TYPES([&] { return 1; })
        AT_DISPATCH_CASE_FLOATING_TYPES_AND(at::kHalf, [&] { return 2; })
        AT_DISPATCH_CASE(at::kBool, [&] { return 3; }));
  };
  for (const auto type : kTypes) SHOW(kind(type));
}
