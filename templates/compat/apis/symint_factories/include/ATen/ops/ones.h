namespace at {

// @after ones
inline at::Tensor ones_symint(c10::SymIntArrayRef size, at::TensorOptions options = {}) { return at::ones(c10::asIntArrayRefUnchecked(size), options); }

// @after ones
inline at::Tensor ones_symint(c10::SymIntArrayRef size, ::std::optional<at::ScalarType> dtype, ::std::optional<at::Layout> layout, ::std::optional<at::Device> device, ::std::optional<bool> pin_memory) { return at::ones(c10::asIntArrayRefUnchecked(size), dtype, layout, device, pin_memory); }

}  // namespace at
