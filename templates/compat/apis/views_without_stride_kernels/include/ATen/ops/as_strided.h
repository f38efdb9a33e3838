// @swap `TORCH_CHECK(compat::_PD_HasStrideKernels(), "as_strided needs FLAGS_use_stride_kernel");` for ``
