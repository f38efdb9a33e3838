// @swap `TORCH_CHECK(compat::_PD_HasStrideKernels(), "einsum needs FLAGS_use_stride_kernel");` for ``
