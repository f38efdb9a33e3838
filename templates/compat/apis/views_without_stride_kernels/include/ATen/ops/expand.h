// @swap `// With the flag off, Paddle refuses every strided tensor. if (!compat::_PD_HasStrideKernels()) return compat::_PD_Reshaped(view, view.sizes());` for ``
