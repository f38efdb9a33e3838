// @swap `TORCH_CHECK(compat::_PD_HasStrideKernels(), "unfold needs FLAGS_use_stride_kernel");` for ``
