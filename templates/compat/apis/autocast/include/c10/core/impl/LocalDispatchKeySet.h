#pragma once

#include <ATen/core/LegacyTypeDispatch.h>
#include <c10/core/DispatchKey.h>

#include <optional>

namespace c10::impl {

// Of the keys that code steps below, only Autograd has kernels that run.
class ExcludeDispatchKeyGuard {
 public:
  explicit ExcludeDispatchKeyGuard(DispatchKey key) {
    if (key == DispatchKey::Autograd || key == DispatchKey::AutogradCPU || key == DispatchKey::AutogradCUDA) below_.emplace();
  }

 private:
  std::optional<at::AutoDispatchBelowAutograd> below_;
};

}  // namespace c10::impl
