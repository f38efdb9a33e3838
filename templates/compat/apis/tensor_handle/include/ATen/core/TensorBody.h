namespace at {

class Tensor {
 public:
  // @remove
  c10::IntArrayRef sizes() const;
  // @remove
  c10::IntArrayRef strides() const;
  // @remove
  c10::ScalarType scalar_type() const;
  // @remove
  c10::Device device() const;
  // @remove
  bool is_cpu() const;
  // @remove
  bool is_cuda() const;
  // @remove
  size_t nbytes() const;
  // @remove
  size_t itemsize() const;
  // @remove
  int64_t element_size() const;

  // @keep
  bool is_variable() const noexcept { return true; }
};

// @last
inline int64_t numel(const Tensor& tensor) { return tensor.numel(); }

inline int64_t stride(const Tensor& tensor, int64_t dim) {
  return tensor.stride(dim);
}

}  // namespace at
