namespace at {

// @after narrow_copy
inline at::Tensor narrow_copy_symint(const at::Tensor& self, int64_t dim, c10::SymInt start, c10::SymInt length) { return at::narrow_copy(self, dim, start, length); }

}  // namespace at
