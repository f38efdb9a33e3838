// @swap `if (model._PD_GetInner().is_dense_tensor())` for `if (_PD_HasStrideKernels() && model._PD_GetInner().is_dense_tensor())`
#include <utils/op_stride_kernels.h>
