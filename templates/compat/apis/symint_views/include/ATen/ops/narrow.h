namespace at {

// @after narrow
inline at::Tensor narrow_symint(const at::Tensor& self, int64_t dim, c10::SymInt start, c10::SymInt length) { return at::narrow(self, dim, start, length); }

// @after narrow
inline at::Tensor narrow_symint(const at::Tensor& self, int64_t dim, const at::Tensor& start, c10::SymInt length) { return at::narrow(self, dim, start, length); }

}  // namespace at
