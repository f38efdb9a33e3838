namespace at {

class Tensor {
 public:
  // @after view
  at::Tensor view_symint(c10::SymIntArrayRef size) const { return view(c10::asIntArrayRefUnchecked(size)); }

  // @after reshape
  at::Tensor reshape_symint(c10::SymIntArrayRef shape) const { return reshape(c10::asIntArrayRefUnchecked(shape)); }

  // @after expand
  at::Tensor expand_symint(c10::SymIntArrayRef size, bool implicit = false) const { return expand(c10::asIntArrayRefUnchecked(size), implicit); }

  // @after unflatten
  at::Tensor unflatten_symint(int64_t dim, c10::SymIntArrayRef sizes) const { return unflatten(dim, c10::asIntArrayRefUnchecked(sizes)); }

  // @after select
  at::Tensor select_symint(int64_t dim, c10::SymInt index) const { return select(dim, index); }

  // @after slice
  at::Tensor slice_symint(int64_t dim = 0, ::std::optional<c10::SymInt> start = ::std::nullopt, ::std::optional<c10::SymInt> end = ::std::nullopt, c10::SymInt step = 1) const { return slice(dim, start, end, step); }

  // @after narrow
  at::Tensor narrow_symint(int64_t dim, c10::SymInt start, c10::SymInt length) const { return narrow(dim, start, length); }

  // @after narrow
  at::Tensor narrow_symint(int64_t dim, const at::Tensor& start, c10::SymInt length) const { return narrow(dim, start, length); }

  // @after narrow_copy
  at::Tensor narrow_copy_symint(int64_t dim, c10::SymInt start, c10::SymInt length) const { return narrow_copy(dim, start, length); }

  // @after as_strided
  at::Tensor as_strided_symint(c10::SymIntArrayRef size, c10::SymIntArrayRef stride, ::std::optional<c10::SymInt> storage_offset = ::std::nullopt) const { return as_strided(c10::asIntArrayRefUnchecked(size), c10::asIntArrayRefUnchecked(stride), storage_offset); }

  // @after split
  ::std::vector<at::Tensor> split_symint(c10::SymInt split_size, int64_t dim = 0) const { return split(split_size, dim); }

  // @after split
  ::std::vector<at::Tensor> split_symint(c10::SymIntArrayRef split_size, int64_t dim = 0) const { return split(c10::asIntArrayRefUnchecked(split_size), dim); }

  // @after split_with_sizes
  ::std::vector<at::Tensor> split_with_sizes_symint(c10::SymIntArrayRef split_sizes, int64_t dim = 0) const { return split_with_sizes(c10::asIntArrayRefUnchecked(split_sizes), dim); }

  // @after unsafe_split
  ::std::vector<at::Tensor> unsafe_split_symint(c10::SymInt split_size, int64_t dim = 0) const { return unsafe_split(split_size, dim); }

  // @after unsafe_split_with_sizes
  ::std::vector<at::Tensor> unsafe_split_with_sizes_symint(c10::SymIntArrayRef split_sizes, int64_t dim = 0) const { return unsafe_split_with_sizes(c10::asIntArrayRefUnchecked(split_sizes), dim); }

  // @after tensor_split
  ::std::vector<at::Tensor> tensor_split_symint(c10::SymInt sections, int64_t dim = 0) const { return tensor_split(sections, dim); }

  // @after tensor_split
  ::std::vector<at::Tensor> tensor_split_symint(c10::SymIntArrayRef indices, int64_t dim = 0) const { return tensor_split(c10::asIntArrayRefUnchecked(indices), dim); }
};

}  // namespace at
