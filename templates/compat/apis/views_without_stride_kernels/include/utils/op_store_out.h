// @swap `{result.strides().vec()}`
// for `{common::vectorize(result._PD_GetInner().strides())}`
// @swap `static_cast<DenseTensor&>(*tensor._PD_GetInner().impl()).Holder()` for `_PD_Dense(tensor).Holder()`
// @swap `input._PD_GetInner().impl() == out->_PD_GetInner().impl()` for `input.is_same(*out)`
#include <utils/op_view.h>
