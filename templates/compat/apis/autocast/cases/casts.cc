#include <ATen/autocast_mode.h>

CASE(CastsOnlySmallFloatsOfTheDevice) {
  const c10::impl::ExcludeDispatchKeyGuard guard(c10::DispatchKey::AutocastCPU);
  for (const auto type : {at::kHalf, at::kDouble, at::kInt})
    SHOW(at::autocast::cached_cast(at::kFloat, Seq({2}, type), at::kCPU));
  SHOW(at::autocast::cached_cast(at::kFloat, Seq({2}, at::kHalf)));
  SHOW(at::autocast::cached_cast(at::kFloat, std::optional<at::Tensor>(), at::kCPU).has_value());
}
