// @swap `TORCH_CHECK(compat::_PD_HasStrideKernels(), "meshgrid needs FLAGS_use_stride_kernel");` for ``
