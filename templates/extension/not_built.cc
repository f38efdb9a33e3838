// Each function of a CUDA source becomes this one, so that the rest of its module loads.
#include <stdexcept>

extern "C" void opferry_not_built() {
  throw std::runtime_error("This function is in a CUDA source, which was not built.");
}
