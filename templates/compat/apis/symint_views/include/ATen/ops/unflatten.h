namespace at {

// @after unflatten
inline at::Tensor unflatten_symint(const at::Tensor& self, int64_t dim, c10::SymIntArrayRef sizes) { return at::unflatten(self, dim, c10::asIntArrayRefUnchecked(sizes)); }

}  // namespace at
