#include <torch/types.h>

#include <vector>

CASE(ANumberHasNoDims) {
  SHOW(torch::tensor(3));
  SHOW(torch::tensor(2.5));
  SHOW(torch::tensor(true));
  SHOW(torch::tensor(int8_t{-3}));
  SHOW(torch::tensor(3, torch::kFloat64));
}

CASE(Lists) {
  SHOW(torch::tensor({3}));
  SHOW(torch::tensor({1.5, 2.5}));
  SHOW(torch::tensor({true, false}));
  SHOW(torch::tensor({{1, 2, 3}, {4, 5, 6}}));
  SHOW(torch::tensor({{{1.f}, {2.f}}}));
  SHOW(torch::tensor({c10::complex<double>(1, 2)}));
}

CASE(Empty) {
  SHOW(torch::tensor({}));
  SHOW(torch::tensor({{}, {}}));
  SHOW(torch::tensor(std::vector<int64_t>{}));
}

CASE(Vectors) {
  SHOW(torch::tensor(std::vector<int>{1, 2}));
  SHOW(torch::tensor(std::vector<double>{0.5}));
  SHOW(torch::tensor(std::vector<uint8_t>{200}));
  SHOW(torch::tensor(Seq({2, 3}).sizes()));
  SHOW(torch::tensor(std::vector<float>{1.5}, torch::kInt32));
  SHOW(torch::tensor(std::vector<c10::complex<float>>(1, 2), torch::kFloat32));
}

CASE(GivenDtype) {
  SHOW(torch::tensor({1, 2}, torch::kFloat16));
  SHOW(torch::tensor({1.9, -1.9}, torch::dtype(torch::kInt64)));
  SHOW(torch::tensor({0.1}, torch::kFloat64));
  SHOW(torch::tensor({2, 0}, torch::kBool));
  SHOW(torch::tensor({1, 2}, torch::device(torch::kCPU)));
  SHOW(torch::tensor({1, 300}, torch::kUInt8));
}

CASE(ListsMustBeAlike) {
  SHOW(torch::tensor({{1, 2}, {3}}));
  SHOW(torch::tensor({1, 2.5}));
}
