namespace at {

// @after tensor_split
inline ::std::vector<at::Tensor> tensor_split_symint(const at::Tensor& self, c10::SymInt sections, int64_t dim = 0) { return at::tensor_split(self, sections, dim); }

// @after tensor_split
inline ::std::vector<at::Tensor> tensor_split_symint(const at::Tensor& self, c10::SymIntArrayRef indices, int64_t dim = 0) { return at::tensor_split(self, c10::asIntArrayRefUnchecked(indices), dim); }

}  // namespace at
