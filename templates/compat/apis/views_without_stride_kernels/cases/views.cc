#if __has_include("paddle/common/flags.h")
#include "paddle/common/flags.h"
struct FlagOff {
  FlagOff() { paddle::flags::SetFlagValue("use_stride_kernel", "false"); }
  ~FlagOff() { paddle::flags::SetFlagValue("use_stride_kernel", "true"); }
};
#else
struct FlagOff {
  ~FlagOff() {}
};
#endif

CASE(WritesReachTheBase) {
  const FlagOff off;
  const auto x = Seq({3, 4});
  x.slice(1, 1, 4, 2).fill_(-1);
  SHOW(x);
  x.select(1, 0).copy_(Of({7, 8, 9}, at::kInt));
  SHOW(x);
  x.narrow(1, 2, 2).t().copy_(Seq({2, 3}));
  SHOW(x);
  x.transpose(0, 1).permute({1, 0}).select(1, 1).data_ptr<float>()[4] = 5;
  SHOW(x);
}

CASE(ViewsSeeLaterWrites) {
  const FlagOff off;
  const auto x = Seq({2, 2});
  const auto column = x.select(1, 1), wide = x.expand({2, 2, 2});
  x.fill_(3);
  SHOW(column);
  SHOW(wide);
}

CASE(EveryWidthOfElement) {
  const FlagOff off;
  for (const auto type : {at::kBool, at::kHalf, at::kInt, at::kDouble, at::kComplexDouble}) {
    const auto x = Seq({2, 3}, type);
    x.select(1, 1).copy_(x.select(1, 0).clone());
    SHOW(x.t().clone());
  }
}

CASE(AViewCanGrow) {
  const FlagOff off;
  const auto x = Seq({2, 2});
  x.select(1, 1).resize_({100}).fill_(7);
  SHOW(x);
}

CASE(AnInPlaceViewKeepsItsMemory) {
  const FlagOff off;
  const auto x = Seq({2, 3});
  auto turned = x.slice(0, 0, 2);
  turned.transpose_(0, 1);
  turned.select(0, 1).fill_(9);
  SHOW(turned);
  turned.t_();
  turned.select(1, 0).fill_(8);
  SHOW(x);
}
