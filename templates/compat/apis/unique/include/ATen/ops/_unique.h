#pragma once

#include <ATen/ops/_unique2.h>

#include <tuple>

namespace at {

inline std::tuple<at::Tensor, at::Tensor> _unique(const at::Tensor& self, bool sorted = true, bool return_inverse = false) {
  const auto all = _unique2(self, sorted, return_inverse);
  return {std::get<0>(all), std::get<1>(all)};
}

}  // namespace at
