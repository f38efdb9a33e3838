namespace at {

class Tensor {
 public:
  Tensor operator[](int64_t index) const { return select(0, index); }

  Tensor operator[](const Scalar& index) const {
    TORCH_CHECK(index.isIntegral(/*includeBool=*/false), "Can only index tensors with integral scalars");
    return select(0, index.toLong());
  }

  Tensor operator[](const Tensor& index) const {
    TORCH_CHECK(index.defined() && index.dim() == 0, "Can only index with tensors that are scalars (zero-dim)");
    return (*this)[index.item()];
  }
};

}  // namespace at
