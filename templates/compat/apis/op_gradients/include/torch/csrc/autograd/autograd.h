#include <torch/csrc/autograd/derivatives.h>
// @swap `return compat::_PD_Grad(` for `compat::_PD_LoadDerivatives(); return compat::_PD_Grad(`
