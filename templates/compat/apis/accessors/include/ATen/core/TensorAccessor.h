#if !BASE_HAS("ATen/core/TensorAccessor.h", "GenericPackedTensorAccessor {") && !BASE_HAS("ATen/core/TensorAccessor.h", "PackedTensorAccessor32")
#include <cstdint>
#include <utility>

namespace at {

// @last
template <typename T>
struct RestrictPtrTraits {
  typedef T* __restrict PtrType;
};

// It holds its sizes and strides, so it can be an argument of a device's
// kernel.
template <typename T, size_t N, template <typename U> class PtrTraits = DefaultPtrTraits, typename index_t = int64_t>
class GenericPackedTensorAccessor {
 public:
  typedef typename PtrTraits<T>::PtrType PtrType;

  template <typename source_index_t>
  C10_HOST GenericPackedTensorAccessor(PtrType data, const source_index_t* sizes, const source_index_t* strides) : data_(data) {
    for (size_t i = 0; i < N; ++i) {
      sizes_[i] = static_cast<index_t>(sizes[i]);
      strides_[i] = static_cast<index_t>(strides[i]);
    }
  }

  C10_HOST_DEVICE index_t size(index_t i) const { return sizes_[i]; }
  C10_HOST_DEVICE index_t stride(index_t i) const { return strides_[i]; }
  C10_HOST_DEVICE T* data() const { return data_; }

  C10_HOST_DEVICE decltype(auto) operator[](index_t i) {
    return Unpacked(data_, sizes_, strides_)[i];
  }
  C10_HOST_DEVICE decltype(auto) operator[](index_t i) const {
    const Unpacked unpacked(data_, sizes_, strides_);
    return unpacked[i];
  }

  C10_HOST GenericPackedTensorAccessor transpose(index_t dim1, index_t dim2) const {
    for (const index_t dim : {dim1, dim2}) {
      TORCH_CHECK(0 <= dim && dim < static_cast<index_t>(N), "Index ", dim, " is not within bounds of a tensor of dimension ", N);
    }
    GenericPackedTensorAccessor result = *this;
    std::swap(result.sizes_[dim1], result.sizes_[dim2]);
    std::swap(result.strides_[dim1], result.strides_[dim2]);
    return result;
  }

 private:
  using Unpacked = TensorAccessor<T, N, PtrTraits, index_t>;

  PtrType data_;
  index_t sizes_[N];    // NOLINT
  index_t strides_[N];  // NOLINT
};

template <typename T, size_t N, template <typename U> class PtrTraits = DefaultPtrTraits, typename index_t = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, PtrTraits, index_t>;

template <typename T, size_t N, template <typename U> class PtrTraits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, PtrTraits, int32_t>;

template <typename T, size_t N, template <typename U> class PtrTraits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, PtrTraits, int64_t>;

}  // namespace at
#endif
