#include <ATen/core/Dict.h>
#include <ATen/core/List.h>
#if !BASE_HAS("ATen/core/TensorBody.h", "using TensorList")
#include <ATen/core/TensorList.h>
#endif
