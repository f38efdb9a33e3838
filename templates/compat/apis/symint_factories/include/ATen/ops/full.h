namespace at {

// @after full
inline at::Tensor full_symint(c10::SymIntArrayRef size, const at::Scalar& fill_value, at::TensorOptions options = {}) { return at::full(c10::asIntArrayRefUnchecked(size), fill_value, options); }

// @after full
inline at::Tensor full_symint(c10::SymIntArrayRef size, const at::Scalar& fill_value, ::std::optional<at::ScalarType> dtype, ::std::optional<at::Layout> layout, ::std::optional<at::Device> device, ::std::optional<bool> pin_memory) { return at::full(c10::asIntArrayRefUnchecked(size), fill_value, dtype, layout, device, pin_memory); }

}  // namespace at
