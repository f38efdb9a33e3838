#include <ATen/Config.h>
#include <c10/macros/Export.h>
#include <c10/macros/Macros.h>
#include <torch/version.h>

C10_ALWAYS_INLINE C10_HOST_DEVICE int First(const int* C10_RESTRICT values) {
  return values[0];
}

C10_NOINLINE int Twice(int value) { return 2 * value; }

struct Single {
  Single() = default;
  C10_DISABLE_COPY_AND_ASSIGN(Single);
};

CASE(HintsKeepTheValue) {
  const int values[] = {7, 0};
  SHOW(static_cast<bool>(C10_LIKELY(values[0])));
  SHOW(static_cast<bool>(C10_UNLIKELY(values[1])));
  SHOW(Twice(First(values)));
  SHOW(std::is_copy_constructible_v<Single>);
}

CASE(VersionChoosesTheModernBranch) {
  SHOW(TORCH_VERSION_MAJOR);
  SHOW(TORCH_VERSION_MINOR >= 6);
  SHOW(std::string(TORCH_VERSION).substr(0, 2));
  SHOW(AT_PARALLEL_OPENMP);
}

CASE(NamesOfC10AreInAt) {
  const at::optional<int> nothing = at::nullopt;
  SHOW(nothing.has_value());
  SHOW(at::isFloatingType(at::kFloat));
  SHOW(at::elementSize(at::kLong));
}
