// Packed tensor accessors whose indexing runs on the device.
#pragma once

namespace simt {

template <typename T>
struct PointerTraits {
  using PtrType = T*;
};

template <typename T, size_t N, template <typename> class Traits = PointerTraits,
          typename Index = int64_t>
struct Accessor {
  T* data_;
  const Index* sizes_;
  const Index* strides_;

  SIMT_HOST_DEVICE T* data() const { return data_; }
  SIMT_HOST_DEVICE Index size(Index i) const { return sizes_[i]; }
  SIMT_HOST_DEVICE Index stride(Index i) const { return strides_[i]; }
  __aicore__ decltype(auto) operator[](Index i) const {
    if constexpr (N == 1) {
      return data_[strides_[0] * i];
    } else {
      return Accessor<T, N - 1, Traits, Index>{data_ + strides_[0] * i, sizes_ + 1, strides_ + 1};
    }
  }
};

template <typename T, size_t N, template <typename> class Traits = PointerTraits,
          typename Index = int64_t>
struct PackedAccessor {
  PackedAccessor() = default;
  template <typename Given>
  PackedAccessor(T* data, const Given* sizes, const Given* strides) : data_(data) {
    std::copy_n(sizes, N, sizes_);
    std::copy_n(strides, N, strides_);
  }

  SIMT_HOST_DEVICE T* data() const { return data_; }
  SIMT_HOST_DEVICE Index size(Index i) const { return sizes_[i]; }
  SIMT_HOST_DEVICE Index stride(Index i) const { return strides_[i]; }
  __aicore__ decltype(auto) operator[](Index i) const {
    return Accessor<T, N, Traits, Index>{data_, sizes_, strides_}[i];
  }

 private:
  T* data_;
  Index sizes_[N];
  Index strides_[N];
};

template <typename T, size_t N, template <typename> class Traits = PointerTraits>
using PackedAccessor32 = PackedAccessor<T, N, Traits, int32_t>;
template <typename T, size_t N, template <typename> class Traits = PointerTraits>
using PackedAccessor64 = PackedAccessor<T, N, Traits, int64_t>;

template <typename T, size_t N, template <typename> class Traits = PointerTraits,
          typename Index = int64_t>
PackedAccessor<T, N, Traits, Index> generic_packed_accessor(const at::TensorBase& tensor) {
  TORCH_CHECK(tensor.dim() == N, "TensorAccessor expected ", N, " dims but tensor has ", tensor.dim());
  if constexpr (std::is_const_v<T>) {
    return {tensor.const_data_ptr<T>(), tensor.sizes().data(), tensor.strides().data()};
  } else {
    return {tensor.mutable_data_ptr<T>(), tensor.sizes().data(), tensor.strides().data()};
  }
}

template <typename T, size_t N, template <typename> class Traits = PointerTraits>
PackedAccessor32<T, N, Traits> packed_accessor32(const at::TensorBase& tensor) {
  TORCH_CHECK(tensor.numel() <= INT32_MAX, "numel needs to be smaller than int32_t max");
  return generic_packed_accessor<T, N, Traits, int32_t>(tensor);
}

template <typename T, size_t N, template <typename> class Traits = PointerTraits>
PackedAccessor64<T, N, Traits> packed_accessor64(const at::TensorBase& tensor) {
  return generic_packed_accessor<T, N, Traits, int64_t>(tensor);
}

}  // namespace simt
