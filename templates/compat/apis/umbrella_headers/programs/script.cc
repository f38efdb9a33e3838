#include <torch/script.h>

CASE(BringsWhatKernelsUse) {
  const torch::NoGradGuard guard;
  const torch::Tensor x = torch::ones({2}, torch::kFloat64);
  const torch::optional<torch::IValue> value = torch::jit::IValue(x);
  SHOW(AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "size", [&] { return sizeof(scalar_t); }));
  SHOW(value->isTensor());
  std::unordered_set<int64_t> seen;
  for (const auto i : c10::irange(3)) seen.insert(i % 2);
  SHOW(seen.size());
}
