#pragma once

#include <c10/util/ArrayRef.h>
#include <c10/util/Exception.h>

#include <algorithm>
#include <vector>

namespace at {

// The sizes that two tensors broadcast to.
inline std::vector<int64_t> infer_size(IntArrayRef a, IntArrayRef b) {
  if (a.size() < b.size()) return infer_size(b, a);
  std::vector<int64_t> sizes = a.vec();
  for (size_t dim = 0; dim < b.size(); ++dim) {
    int64_t& size = sizes[a.size() - b.size() + dim];
    TORCH_CHECK(size == b[dim] || size == 1 || b[dim] == 1,
                "The sizes ", a, " and ", b, " do not broadcast");
    if (size == 1) size = b[dim];
  }
  return sizes;
}

inline bool is_expandable_to(IntArrayRef shape, IntArrayRef desired) {
  return shape.size() <= desired.size() &&
         std::equal(shape.rbegin(), shape.rend(), desired.rbegin(),
                    [](int64_t from, int64_t to) { return from == to || from == 1; });
}

}  // namespace at
