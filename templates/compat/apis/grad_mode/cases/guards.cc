#include <ATen/core/grad_mode.h>
#include <c10/core/InferenceMode.h>

#include <thread>

CASE(GuardsNestAndRestore) {
  SHOW(at::GradMode::is_enabled());
  {
    at::NoGradGuard off;
    SHOW(at::GradMode::is_enabled());
    {
      at::AutoGradMode on(true);
      SHOW(at::GradMode::is_enabled());
    }
    SHOW(at::GradMode::is_enabled());
  }
  {
    at::AutoDispatchBelowADInplaceOrView below;
    SHOW(at::GradMode::is_enabled());
    c10::InferenceMode inference;
    SHOW(at::GradMode::is_enabled());
    SHOW(c10::InferenceMode::is_enabled());
  }
  SHOW(at::GradMode::is_enabled());
  SHOW(c10::InferenceMode::is_enabled());
}

CASE(EachThreadHasItsOwn) {
  at::NoGradGuard off;
  bool enabled = false;
  std::thread([&] { enabled = at::GradMode::is_enabled(); }).join();
  SHOW(enabled);
}
