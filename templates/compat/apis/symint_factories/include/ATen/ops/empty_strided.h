namespace at {

// @after empty_strided
inline at::Tensor empty_strided_symint(c10::SymIntArrayRef size, c10::SymIntArrayRef stride, at::TensorOptions options = {}) { return at::empty_strided(c10::asIntArrayRefUnchecked(size), c10::asIntArrayRefUnchecked(stride), options); }

}  // namespace at
