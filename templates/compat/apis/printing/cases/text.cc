#include <sstream>

std::string Text(const at::Tensor& tensor) {
  std::ostringstream out;
  out << tensor;
  return out.str();
}

CASE(EachRank) {
  SHOW(Text(Seq({})));
  SHOW(Text(Seq({3}, at::kLong)));
  SHOW(Text(Seq({2, 6}, at::kHalf)));
  SHOW(Text(Seq({2, 2, 3})));
  SHOW(Text(Seq({2, 2, 1, 1}, at::kInt)));
}

CASE(Nothing) {
  SHOW(Text(at::Tensor()));
  SHOW(Text(Seq({0})));
  SHOW(Text(Seq({2, 0})));
  SHOW(Text(Seq({2, 0, 2})));
}

CASE(Notations) {
  SHOW(Text(Of({0.5, -0.25})));
  SHOW(Text(Of({1.5, -120.25})));
  SHOW(Text(Of({1e-3, 2.5e3})));
  SHOW(Text(Of({1e10, 1})));
  SHOW(Text(Of({12345678, 1}, at::kLong)));
  SHOW(Text(Of({1, std::nan(""), -INFINITY})));
  SHOW(Text(Of({1, 0}, at::kBool)));
  SHOW(Text(Of({0.1}, at::kFloat, {})));
}

CASE(ACommonFactor) {
  SHOW(Text(Of({0.001, 0.002}, at::kDouble)));
  SHOW(Text(Of({0.001, 0.002, 0.003, 0.004}, at::kDouble, {2, 2})));
}

CASE(WideRows) { SHOW(Text(Seq({2, 25}))); }
