#include "paddle/common/flags.h"

CASE(KernelsTakeAView) {
  paddle::flags::SetFlagValue("use_stride_kernel", "false");
  const auto x = Seq({2, 3}).transpose(0, 1);
  SHOW(at::Tensor(paddle::experimental::abs(x._PD_GetInner())));
  paddle::flags::SetFlagValue("use_stride_kernel", "true");
}
