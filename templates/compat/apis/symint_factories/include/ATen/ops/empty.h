#if BASE_HAS("c10/core/SymInt.h", "class SymInt")
namespace at {

// @remove
#define empty_symint empty

// @after empty
inline at::Tensor empty_symint(c10::SymIntArrayRef size, at::TensorOptions options = {}, ::std::optional<at::MemoryFormat> memory_format = ::std::nullopt) {
  return at::empty(c10::asIntArrayRefUnchecked(size), options, memory_format);
}

}  // namespace at
#endif
