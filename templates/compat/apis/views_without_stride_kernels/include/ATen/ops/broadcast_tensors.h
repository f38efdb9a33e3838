// @swap `TORCH_CHECK(compat::_PD_HasStrideKernels(), "broadcast_tensors needs FLAGS_use_stride_kernel");` for ``
