namespace at {

class Tensor {
 public:
  void set_data(const Tensor& new_data) const;
  at::Tensor& set_() const;
  at::Tensor& set_(at::Storage source) const;
  at::Tensor& set_(at::Storage source, int64_t storage_offset, at::IntArrayRef size, at::IntArrayRef stride = {}) const;
  at::Tensor& set_(const at::Tensor& source) const;
  at::Tensor& set_(const at::Tensor& source, int64_t storage_offset, at::IntArrayRef size, at::IntArrayRef stride = {}) const;
};

}  // namespace at
