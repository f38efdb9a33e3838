// Loading this library tells Paddle's autograd the gradients of ATen's ops.
#include <torch/csrc/autograd/derivatives.h>

static const bool loaded = compat::_PD_LoadDerivatives();
