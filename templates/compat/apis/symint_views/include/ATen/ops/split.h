namespace at {

// @after split
inline ::std::vector<at::Tensor> split_symint(const at::Tensor& self, c10::SymInt split_size, int64_t dim = 0) { return at::split(self, split_size, dim); }

// @after split
inline ::std::vector<at::Tensor> split_symint(const at::Tensor& self, c10::SymIntArrayRef split_size, int64_t dim = 0) { return at::split(self, c10::asIntArrayRefUnchecked(split_size), dim); }

}  // namespace at
