// @swap `TORCH_CHECK(compat::_PD_HasStrideKernels(), "numpy_T needs FLAGS_use_stride_kernel");` for ``
