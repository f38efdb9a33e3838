#include <utils/strided_elements.h>

namespace at {

class Tensor {
 public:
  // This is for reading. TensorBase's always gives the tensor itself.
  // @only
  // @after _PD_GetInner
  PaddleTensor _PD_GetInner() const& { return compat::_PD_Readable(tensor_); }
  PaddleTensor& _PD_GetInner() & { return tensor_; }
};

}  // namespace at
