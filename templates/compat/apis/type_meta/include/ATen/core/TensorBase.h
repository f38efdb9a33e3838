#if !BASE_HAS("c10/util/typeid.h")
namespace at {
class TensorBase {
 public:
  caffe2::TypeMeta dtype() const {
    return c10::scalarTypeToTypeMeta(scalar_type());
  }
};
}  // namespace at
#endif
