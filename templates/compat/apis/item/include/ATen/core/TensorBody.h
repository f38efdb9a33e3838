namespace at {
class Tensor {
 public:
  template <typename T>
  T item() const {
    return item()._PD_Checked<T>();
  }
};
}  // namespace at
