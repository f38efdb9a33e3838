namespace at {

// @after split_with_sizes
inline ::std::vector<at::Tensor> split_with_sizes_symint(const at::Tensor& self, c10::SymIntArrayRef split_sizes, int64_t dim = 0) { return at::split_with_sizes(self, c10::asIntArrayRefUnchecked(split_sizes), dim); }

}  // namespace at
