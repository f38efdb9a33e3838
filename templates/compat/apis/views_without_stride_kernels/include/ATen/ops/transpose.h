// @swap `// With the flag off, Paddle refuses every strided tensor. if (!compat::_PD_HasStrideKernels() && dim0 != dim1) return paddle::experimental::transpose(self._PD_GetInner(), order);` for ``
