#if !BASE_HAS("c10/core/Storage.h", "ensureTensorHolder")
namespace at {

class Tensor {
 public:
  // @remove
  // @only
  void* data_ptr() const;
  // @remove
  // @only
  const void* const_data_ptr() const;
  // @remove
  // @only
  void* mutable_data_ptr() const;

  template <typename T>
  T* data() const {
    return data_ptr<T>();
  }
};

}  // namespace at
#endif
