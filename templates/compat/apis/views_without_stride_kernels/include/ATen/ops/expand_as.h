// @swap `TORCH_CHECK(compat::_PD_HasStrideKernels(), "expand_as needs FLAGS_use_stride_kernel");` for ``
