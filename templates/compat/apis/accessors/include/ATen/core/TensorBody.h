#if !BASE_HAS("ATen/core/TensorBody.h", " packed_accessor()")
namespace at {

class Tensor {
 public:
  template <typename T, size_t N, template <typename U> class PtrTraits = DefaultPtrTraits, typename index_t = int64_t>
  GenericPackedTensorAccessor<T, N, PtrTraits, index_t> packed_accessor() const& {
    return generic_packed_accessor<T, N, PtrTraits, index_t>();
  }
};

}  // namespace at
#endif
