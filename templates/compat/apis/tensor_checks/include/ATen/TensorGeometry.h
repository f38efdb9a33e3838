#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

namespace at {

// The sizes and strides of a tensor, without its memory.
struct TensorGeometry {
  TensorGeometry() = default;
  explicit TensorGeometry(const TensorBase& tensor)
      : sizes_(tensor.sizes().vec()),
        strides_(tensor.strides().vec()),
        numel_(tensor.numel()),
        is_contiguous_(tensor.is_contiguous()) {}

  int64_t dim() const { return static_cast<int64_t>(sizes_.size()); }
  int64_t numel() const { return numel_; }
  bool is_contiguous() const { return is_contiguous_; }
  IntArrayRef sizes() const { return sizes_; }
  IntArrayRef strides() const { return strides_; }
  int64_t size(int64_t d) const { return sizes_.at(d < 0 ? d + dim() : d); }
  int64_t stride(int64_t d) const { return strides_.at(d < 0 ? d + dim() : d); }

 private:
  std::vector<int64_t> sizes_, strides_;
  int64_t numel_ = 0;
  bool is_contiguous_ = true;
};

}  // namespace at
