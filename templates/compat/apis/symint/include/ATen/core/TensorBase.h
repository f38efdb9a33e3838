#include <c10/core/SymIntArrayRef.h>

namespace at {

class TensorBase {
 public:
  c10::SymInt sym_numel() const { return numel(); }
  c10::SymInt sym_size(int64_t dim) const { return size(dim); }
  c10::SymInt sym_stride(int64_t dim) const { return stride(dim); }
  c10::SymInt sym_storage_offset() const { return storage_offset(); }
  c10::SymIntArrayRef sym_sizes() const { return c10::fromIntArrayRefSlow(sizes()); }
  c10::SymIntArrayRef sym_strides() const { return c10::fromIntArrayRefSlow(strides()); }
};

}  // namespace at
