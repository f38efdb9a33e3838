namespace at {

// @after zeros
inline at::Tensor zeros_symint(c10::SymIntArrayRef size, at::TensorOptions options = {}) { return at::zeros(c10::asIntArrayRefUnchecked(size), options); }

// @after zeros
inline at::Tensor zeros_symint(c10::SymIntArrayRef size, ::std::optional<at::ScalarType> dtype, ::std::optional<at::Layout> layout, ::std::optional<at::Device> device, ::std::optional<bool> pin_memory) { return at::zeros(c10::asIntArrayRefUnchecked(size), dtype, layout, device, pin_memory); }

}  // namespace at
