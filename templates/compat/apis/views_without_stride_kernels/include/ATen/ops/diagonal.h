// @swap `TORCH_CHECK(compat::_PD_HasStrideKernels(), "diagonal needs FLAGS_use_stride_kernel");` for ``
