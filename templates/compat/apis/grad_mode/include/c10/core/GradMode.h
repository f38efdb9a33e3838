#pragma once

#include <c10/macros/Macros.h>
#include <utils/eager_engine.h>

namespace c10 {

// Each thread has its own switch, which `paddle.no_grad` also sets.
struct GradMode {
  static bool is_enabled() { return egr::Controller::Instance().HasGrad(); }
  static void set_enabled(bool enabled) { egr::Controller::Instance().SetHasGrad(enabled); }
};

class AutoGradMode {
 public:
  explicit AutoGradMode(bool enabled) { GradMode::set_enabled(enabled); }
  ~AutoGradMode() { GradMode::set_enabled(before_); }
  C10_DISABLE_COPY_AND_ASSIGN(AutoGradMode);

 private:
  bool before_ = GradMode::is_enabled();
};

struct NoGradGuard : AutoGradMode {
  NoGradGuard() : AutoGradMode(false) {}
};

}  // namespace c10
