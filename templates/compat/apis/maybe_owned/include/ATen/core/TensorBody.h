#include <c10/util/MaybeOwned.h>

namespace at {

class Tensor {
 public:
  // @keep
  c10::MaybeOwned<Tensor> expect_contiguous(MemoryFormat memory_format = MemoryFormat::Contiguous) const {
    return c10::MaybeOwned<Tensor>::owned(contiguous(memory_format));
  }
};

// @last
inline c10::MaybeOwned<Tensor> borrow_from_optional_tensor(const std::optional<Tensor>& tensor) {
  return c10::MaybeOwned<Tensor>::owned(tensor.value_or(Tensor()));
}

}  // namespace at
