#pragma once

#include <c10/core/GradMode.h>

namespace c10 {

class InferenceMode : private AutoGradMode {
 public:
  explicit InferenceMode(bool enabled = true) : AutoGradMode(!enabled) { State() = enabled; }
  ~InferenceMode() { State() = before_; }
  static bool is_enabled() { return State(); }

 private:
  C10_API static bool& State() {
    static thread_local bool enabled = false;
    return enabled;
  }
  bool before_ = State();
};

}  // namespace c10
