#pragma once

#include <c10/util/Exception.h>

#include <cstdint>

namespace c10 {

// With `wrap_scalar`, a tensor without dims counts as having one.
inline int64_t maybe_wrap_dim(int64_t dim, int64_t dim_post_expr, bool wrap_scalar = true) {
  const int64_t rank = dim_post_expr == 0 && wrap_scalar ? 1 : dim_post_expr;
  TORCH_CHECK_INDEX(-rank <= dim && dim < rank,
                    "Dimension out of range (expected to be in range of [",
                    -rank, ", ", rank - 1, "], but got ", dim, ")");
  return dim < 0 ? dim + rank : dim;
}

}  // namespace c10
