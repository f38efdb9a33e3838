#if !BASE_HAS("c10/core/Storage.h")
#include <c10/core/Storage.h>

#include "paddle/phi/core/dense_tensor.h"

namespace at {

class TensorBase {
 public:
  // @after defined
  bool has_storage() const { return defined() && tensor_.is_dense_tensor(); }

  const c10::Storage storage() const {
    TORCH_CHECK(has_storage(), "Cannot access the storage of this tensor");
    return c10::Storage(static_cast<const phi::DenseTensor&>(*tensor_.impl()).Holder());
  }

  bool is_alias_of(const at::TensorBase& other) const {
    return storage().is_alias_of(other.storage());
  }
};

}  // namespace at
#endif
