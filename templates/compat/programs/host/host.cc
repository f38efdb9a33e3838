// Loads a library of cases, and runs them. Binding is lazy, so that a missing
// function fails only the case that calls it.
#include <dlfcn.h>

#include <cstdio>

#if USE_PADDLE_API
#include "paddle/fluid/platform/init_phi.h"
#endif

int main(int, char** arguments) {
#if USE_PADDLE_API
  static const paddle::InitPhi init;
  // A program's first tensor comes from the API, which sets the device up.
  paddle::experimental::full({1}, 0);
#endif
  void* library = dlopen(arguments[1], RTLD_LAZY | RTLD_GLOBAL);
  void* run = library ? dlsym(library, "opferry_run_cases") : nullptr;
  if (!run) {
    std::fprintf(stderr, "%s\n", dlerror());
    return 1;
  }
  reinterpret_cast<void (*)()>(run)();
}
