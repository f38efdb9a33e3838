namespace at {

// @after select
inline at::Tensor select_symint(const at::Tensor& self, int64_t dim, c10::SymInt index) { return at::select(self, dim, index); }

}  // namespace at
