// @swap `// With the flag off, Paddle refuses every strided tensor. if (!compat::_PD_HasStrideKernels() && self.dim() > 1) return paddle::experimental::transpose(self._PD_GetInner(), order);` for ``
