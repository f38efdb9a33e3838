namespace at {

class Tensor {
 public:
  at::Tensor index(ArrayRef<at::indexing::TensorIndex> indices) const;
  at::Tensor index(std::initializer_list<at::indexing::TensorIndex> indices) const;
#if BASE_HAS("ATen/indexing.h")
  at::Tensor index(const std::vector<at::indexing::Slice>& indices) const;
#endif
};

}  // namespace at
