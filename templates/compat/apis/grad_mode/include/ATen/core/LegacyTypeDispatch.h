#pragma once

#include <c10/macros/Macros.h>

namespace at {

// While it lives, ops record no history, and a registered operator skips its
// Autograd kernel.
class AutoDispatchBelowAutograd {
 public:
  AutoDispatchBelowAutograd() { _PD_IsActive() = true; }
  ~AutoDispatchBelowAutograd() { _PD_IsActive() = before_; }
  C10_DISABLE_COPY_AND_ASSIGN(AutoDispatchBelowAutograd);

  C10_API static bool& _PD_IsActive() {
    static thread_local bool active = false;
    return active;
  }

 private:
  bool before_ = _PD_IsActive();
};

using AutoDispatchBelowADInplaceOrView = AutoDispatchBelowAutograd;

struct AutoNonVariableTypeMode : AutoDispatchBelowAutograd {
  explicit AutoNonVariableTypeMode(bool = true) {}
};

}  // namespace at
