// @swap `if (!compat::_PD_HasStrideKernels()) return compat::_PD_Reshaped(compat::_PD_Part(self, dim, index, 1), sizes);` for ``
