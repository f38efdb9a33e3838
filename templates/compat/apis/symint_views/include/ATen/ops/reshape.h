namespace at {

// @after reshape
inline at::Tensor reshape_symint(const at::Tensor& self, c10::SymIntArrayRef shape) { return at::reshape(self, c10::asIntArrayRefUnchecked(shape)); }

}  // namespace at
