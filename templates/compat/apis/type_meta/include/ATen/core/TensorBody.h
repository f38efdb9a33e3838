namespace at {
class Tensor {
 public:
  // @remove
  c10::ScalarType dtype() const;

  // @after to
  Tensor to(caffe2::TypeMeta type_meta, bool non_blocking = false, bool copy = false) const {
    return to(type_meta.toScalarType(), non_blocking, copy);
  }

  Tensor to(Device device, caffe2::TypeMeta type_meta, bool non_blocking = false, bool copy = false) const {
    return to(device, type_meta.toScalarType(), non_blocking, copy);
  }
};
}  // namespace at
