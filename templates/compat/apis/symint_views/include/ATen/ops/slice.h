namespace at {

// @after slice
inline at::Tensor slice_symint(const at::Tensor& self, int64_t dim = 0, ::std::optional<c10::SymInt> start = ::std::nullopt, ::std::optional<c10::SymInt> end = ::std::nullopt, c10::SymInt step = 1) { return at::slice(self, dim, start, end, step); }

}  // namespace at
