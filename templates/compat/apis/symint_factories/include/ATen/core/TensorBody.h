namespace at {

class Tensor {
 public:
  // @after new_empty
  at::Tensor new_empty_symint(c10::SymIntArrayRef size, at::TensorOptions options = {}) const { return new_empty(c10::asIntArrayRefUnchecked(size), options); }

  // @after new_zeros
  at::Tensor new_zeros_symint(c10::SymIntArrayRef size, at::TensorOptions options = {}) const { return new_zeros(c10::asIntArrayRefUnchecked(size), options); }

  // @after new_ones
  at::Tensor new_ones_symint(c10::SymIntArrayRef size, at::TensorOptions options = {}) const { return new_ones(c10::asIntArrayRefUnchecked(size), options); }

  // @after new_full
  at::Tensor new_full_symint(c10::SymIntArrayRef size, const at::Scalar& fill_value, at::TensorOptions options = {}) const { return new_full(c10::asIntArrayRefUnchecked(size), fill_value, options); }

  // @after repeat
  at::Tensor repeat_symint(c10::SymIntArrayRef repeats) const { return repeat(c10::asIntArrayRefUnchecked(repeats)); }

  // @after resize_
  const at::Tensor& resize__symint(c10::SymIntArrayRef size, ::std::optional<at::MemoryFormat> memory_format = ::std::nullopt) const { return resize_(c10::asIntArrayRefUnchecked(size), memory_format); }
};

}  // namespace at
