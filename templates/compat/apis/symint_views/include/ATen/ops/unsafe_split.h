namespace at {

// @after unsafe_split
inline ::std::vector<at::Tensor> unsafe_split_symint(const at::Tensor& self, c10::SymInt split_size, int64_t dim = 0) { return at::unsafe_split(self, split_size, dim); }

}  // namespace at
