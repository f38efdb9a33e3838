#pragma once

#include <ATen/ops/empty.h>
#include <ATen/ops/reshape.h>
#include <ATen/ops/scatter.h>
#include <ATen/ops/sort.h>
#include <ATen/ops/unique_consecutive.h>

#include <tuple>

namespace at {

// It always sorts, as libtorch does.
inline std::tuple<at::Tensor, at::Tensor, at::Tensor> _unique2(const at::Tensor& self, [[maybe_unused]] bool sorted = true, bool return_inverse = false, bool return_counts = false) {
  const auto [values, order] = at::sort(self.reshape({self.numel()}), /*dim=*/0);
  const auto [distinct, runs, counts] = at::unique_consecutive(values, /*return_inverse=*/true, /*return_counts=*/true);
  const auto none = [&] { return at::empty({0}, self.options().dtype(at::kLong)); };
  return {distinct,
          return_inverse ? at::scatter(runs, /*dim=*/0, order, runs).reshape(self.sizes()) : none(),
          return_counts ? counts : none()};
}

}  // namespace at
