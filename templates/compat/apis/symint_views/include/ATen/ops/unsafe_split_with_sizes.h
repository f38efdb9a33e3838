namespace at {

// @after unsafe_split_with_sizes
inline ::std::vector<at::Tensor> unsafe_split_with_sizes_symint(const at::Tensor& self, c10::SymIntArrayRef split_sizes, int64_t dim = 0) { return at::unsafe_split_with_sizes(self, c10::asIntArrayRefUnchecked(split_sizes), dim); }

}  // namespace at
