#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "paddle/common/flags.h"
#include "paddle/phi/api/include/api.h"
#include "paddle/phi/core/dense_tensor.h"

COMMON_DECLARE_bool(use_stride_kernel);

namespace compat {

// With FLAGS_use_stride_kernel off, Paddle throws on any strided tensor. So this
// reads and writes one's elements by their places in its memory.
class _PD_StridedElements {
 public:
  static bool Needed(const paddle::Tensor& x) {
    return !FLAGS_use_stride_kernel && x.defined() && x.is_dense_tensor() && x.numel() > 0 &&
           x.strides() != phi::DenseTensorMeta::calc_strides(x.dims());
  }

  explicit _PD_StridedElements(const paddle::Tensor& view) : view_(view) {
    // An element is one integer of its size, or two if it has 16 bytes.
    const int64_t size = phi::SizeOf(view.dtype()), words = size > 8 ? 2 : 1;
    word_ = size == 1 ? phi::DataType::UINT8 : size == 2 ? phi::DataType::INT16 : size == 4 ? phi::DataType::INT32 : phi::DataType::INT64;
    const int64_t count = view.numel() * words;
    places_ = paddle::experimental::empty({count}, phi::DataType::INT64);
    int64_t* places = places_.data<int64_t>();
    places[0] = 0;
    places[words - 1] = words - 1;
    int64_t known = words;
    for (int dim = view.dims().size() - 1; dim >= 0; --dim) {
      const int64_t end = known * view.dims()[dim];
      for (int64_t i = known; i < end; ++i) places[i] = places[i - known] + view.strides()[dim] * words;
      known = end;
    }
    memory_ = As(view, word_, common::make_ddim({places[count - 1] + 1}));
    if (!view.is_cpu()) places_ = places_.copy_to(view.place(), /*blocking=*/true);
  }

  paddle::Tensor Read() const {
    return As(paddle::experimental::gather(memory_, places_), view_.dtype(), view_.dims());
  }

  // `values` are contiguous, and have the view's dtype and sizes.
  void Write(const paddle::Tensor& values) {
    paddle::experimental::put_along_axis_(memory_, places_, As(values, word_, places_.dims()), /*axis=*/0);
  }

 private:
  // The memory from where `x` starts, as a contiguous tensor.
  static paddle::Tensor As(const paddle::Tensor& x, phi::DataType dtype, const phi::DDim& dims) {
    const auto& dense = static_cast<const phi::DenseTensor&>(*x.impl());
    phi::DenseTensorMeta meta(dtype, dims);
    meta.offset = dense.meta().offset;
    return paddle::Tensor(std::make_shared<phi::DenseTensor>(dense.Holder(), meta));
  }

  paddle::Tensor view_, memory_, places_;
  phi::DataType word_;
};

// `x`, or a contiguous copy if Paddle would refuse it.
inline paddle::Tensor _PD_Readable(const paddle::Tensor& x) {
  return _PD_StridedElements::Needed(x) ? _PD_StridedElements(x).Read() : x;
}

}  // namespace compat
