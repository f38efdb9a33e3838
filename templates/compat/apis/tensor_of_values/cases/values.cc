#include <vector>

CASE(TakesTheTypeOfItsValues) {
  SHOW(at::tensor({1, 2}));
  SHOW(at::tensor({1.5, 2.5}));
  SHOW(at::tensor({1.5f}));
  SHOW(at::tensor(int64_t{7}));
  SHOW(at::tensor(std::vector<int16_t>{1, -2}));
  SHOW(at::tensor(std::vector<float>{}));
  SHOW(at::tensor({c10::complex<float>(1, 2)}));
}

CASE(Converts) {
  SHOW(at::tensor({1.5, -2.5}, at::kInt));
  SHOW(at::tensor({1, 300}, at::kByte));
  SHOW(at::tensor(3, at::kDouble));
  SHOW(at::tensor({int64_t{1} << 53 | 1}, at::kLong));
}

CASE(OptionsWithoutADtypeMeanTheDefault) {
  SHOW(at::tensor({1, 2}, at::device(at::kCPU)));
}

CASE(Copies) {
  std::vector<int> values = {1, 2};
  const auto x = at::tensor(values);
  values[0] = 9;
  SHOW(x);
}
