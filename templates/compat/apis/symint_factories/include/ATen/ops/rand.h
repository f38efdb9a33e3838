namespace at {

// @after rand
inline at::Tensor rand_symint(c10::SymIntArrayRef size, at::TensorOptions options = {}) { return at::rand(c10::asIntArrayRefUnchecked(size), options); }

}  // namespace at
