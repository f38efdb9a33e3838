#include <ATen/Context.h>
#include <ATen/DeviceGuard.h>

CASE(GuardsOnTheCpu) {
  const at::DeviceGuard guard(Seq({1}).device());
  SHOW(guard.current_device().is_cpu());
  at::OptionalDeviceGuard optional(at::device_of(at::Tensor()));
  SHOW(optional.current_device().has_value());
  optional.reset_device(at::kCPU);
  SHOW(optional.current_device().has_value());
}

CASE(SeedRepeatsTheNumbers) {
  at::manual_seed(7);
  const at::Tensor first = at::rand({8});
  SHOW(at::equal(first, at::rand({8})));
  at::manual_seed(7);
  SHOW(at::equal(first, at::rand({8})));
}

CASE(NothingMustBeDeterministic) {
  SHOW(at::globalContext().deterministicAlgorithms());
  TRY(at::globalContext().alertNotDeterministic("kernel"));
}
