namespace at {

// @after randn
inline at::Tensor randn_symint(c10::SymIntArrayRef size, at::TensorOptions options = {}) { return at::randn(c10::asIntArrayRefUnchecked(size), options); }

}  // namespace at
