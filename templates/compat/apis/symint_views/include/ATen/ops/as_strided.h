namespace at {

// @after as_strided
inline at::Tensor as_strided_symint(const at::Tensor& self, c10::SymIntArrayRef size, c10::SymIntArrayRef stride, ::std::optional<c10::SymInt> storage_offset = ::std::nullopt) { return at::as_strided(self, c10::asIntArrayRefUnchecked(size), c10::asIntArrayRefUnchecked(stride), storage_offset); }

}  // namespace at
