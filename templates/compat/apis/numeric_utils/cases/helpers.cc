#include <ATen/AccumulateType.h>
#include <ATen/DimVector.h>
#include <ATen/ExpandUtils.h>
#include <ATen/NumericUtils.h>
#include <ATen/OpMathType.h>
#include <ATen/WrapDimUtils.h>
#include <ATen/ceil_div.h>

CASE(WiderTypes) {
  SHOW(sizeof(at::opmath_type<at::Half>));
  SHOW(sizeof(at::opmath_type<at::BFloat16>));
  SHOW(sizeof(at::opmath_type<double>));
  SHOW(sizeof(at::opmath_type<int8_t>));
  SHOW(sizeof(at::acc_type<float, false>));
  SHOW(sizeof(at::acc_type<at::Half, true>));
  for (const auto type : {at::kHalf, at::kBFloat16, at::kDouble, at::kInt}) SHOW(at::toOpMathType(type));
}

CASE(NanAndInfinity) {
  SHOW(at::_isnan(NAN));
  SHOW(at::_isnan(1.0));
  SHOW(at::_isnan(3));
  SHOW(at::_isnan(at::Half(NAN)));
  SHOW(at::_isinf(at::BFloat16(-INFINITY)));
  SHOW(at::_isinf(1e300));
  SHOW(at::_isinf(3));
}

CASE(Dims) {
  SHOW(at::ceil_div(7, 2));
  SHOW(at::round_up(7, 4));
  SHOW(at::maybe_wrap_dim(int64_t{-1}, int64_t{3}));
  SHOW(at::maybe_wrap_dim(int64_t{3}, int64_t{3}));
  SHOW(at::maybe_wrap_dim(int64_t{-1}, int64_t{0}));
  SHOW(at::maybe_wrap_dim(int64_t{0}, int64_t{0}, false));
  SHOW(at::infer_size({3, 1}, {2, 1, 0}));
  SHOW(at::infer_size({3, 2}, {3}));
  SHOW(at::is_expandable_to(Seq({3, 1}).sizes(), Seq({2, 3, 4}).sizes()));
  SHOW(at::is_expandable_to(Seq({3, 2}).sizes(), Seq({2}).sizes()));
}

CASE(SmallVectorGrowsAndGivesSizes) {
  at::DimVector sizes(Seq({2, 3}).sizes());
  sizes.append({4, 5, 6, 7});
  SHOW(sizes.pop_back_val());
  SHOW(at::IntArrayRef(sizes).vec());
  c10::SmallVector<int, 2> filled(3, 9), listed{3, 9};
  SHOW(filled.size());
  SHOW(listed.size());
}
