// @swap `TORCH_CHECK(self.defined(), "is_contiguous: undefined tensor");` for ``
// @swap `TORCH_CHECK(self.defined(), "is_floating_point: undefined tensor");` for ``
// @swap `TORCH_CHECK(self.defined(), "is_complex: undefined tensor");` for ``
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace at {

class TensorBase {
 public:
  int64_t size(int64_t dim) const { return _PD_Pick(sizes(), dim); }
  int64_t stride(int64_t dim) const { return _PD_Pick(strides(), dim); }

  // As in libtorch, an undefined tensor has one dim of length 0.
  c10::IntArrayRef sizes() const {
    static constexpr int64_t none = 0;
    return defined() ? compat::_PD_PhiDDimToIntArrayRef(tensor_.dims()) : c10::IntArrayRef(none);
  }

  c10::IntArrayRef strides() const {
    TORCH_CHECK(defined(), "strides() called on an undefined Tensor");
    return compat::_PD_PhiDDimToIntArrayRef(tensor_.strides());
  }

  c10::ScalarType scalar_type() const {
    return defined() ? compat::_PD_PhiDataTypeToAtenScalarType(tensor_.dtype()) : c10::ScalarType::Undefined;
  }

  size_t itemsize() const {
    TORCH_CHECK(defined(), "an undefined Tensor has no dtype");
    return SizeOf(tensor_.dtype());
  }
  int64_t element_size() const { return static_cast<int64_t>(itemsize()); }

  size_t nbytes() const {
    TORCH_CHECK(layout() == c10::kStrided, "nbytes is not defined for sparse tensors");
    return numel() * itemsize();
  }

  c10::Device device() const {
    TORCH_CHECK(defined(), "tensor does not have a device");
    return c10::Device(tensor_.place());
  }

  c10::TensorOptions options() const {
    return c10::TensorOptions().device(device()).dtype(dtype()).layout(layout());
  }

  bool is_cpu() const { return defined() && phi::is_cpu_place(tensor_.place()); }
  bool is_cuda() const { return defined() && phi::is_gpu_place(tensor_.place()); }
  bool is_xpu() const { return defined() && device().is_xpu(); }
  bool is_privateuseone() const { return defined() && device().is_privateuseone(); }

  // Paddle has no tensors of these kinds.
  bool is_hip() const { return false; }
  bool is_meta() const { return false; }
  bool is_mkldnn() const { return false; }
  bool is_mps() const { return false; }
  bool is_nested() const { return false; }
  bool is_quantized() const { return false; }
  bool is_xla() const { return false; }

#if BASE_HAS("ATen/core/TensorBase.h", "bool is_sparse() const")
  bool is_sparse() const {
    return is_sparse_csr() || (defined() && tensor_.is_sparse_coo_tensor());
  }
#else
  bool is_sparse() const { return defined() && tensor_.is_sparse_coo_tensor(); }
#endif
  bool is_sparse_csr() const { return defined() && tensor_.is_sparse_csr_tensor(); }
  c10::Layout layout() const {
    if (!defined()) return c10::kStrided;
    return is_sparse_csr() ? c10::kSparseCsr : is_sparse() ? c10::kSparse : c10::kStrided;
  }

  // @keep
  bool is_non_overlapping_and_dense() const {
    std::vector<std::pair<int64_t, int64_t>> steps;
    for (int64_t i = 0; i < dim() && numel() > 0; ++i) {
      if (size(i) > 1) steps.emplace_back(stride(i), size(i));
    }
    std::sort(steps.begin(), steps.end());
    int64_t covered = 1;
    for (const auto& [step, count] : steps) {
      if (step != covered) return false;
      covered *= count;
    }
    return true;
  }

  // The format that the strides come nearest to. An unclear case counts as
  // contiguous.
  at::MemoryFormat suggest_memory_format(bool channels_last_strides_exact_match = false) const {
    const auto usual = at::MemoryFormat::Contiguous;
    if ((dim() != 4 && dim() != 5) || numel() == 0 || stride(1) == 0) return usual;
    bool exact = stride(1) == 1;
    int64_t least = stride(1) * size(1);
    for (int64_t i = dim() - 1; i > 1; --i) {
      if (stride(i) < least) return usual;
      exact = exact && stride(i) == least;
      least = stride(i) * size(i);
    }
    if (stride(0) < least || least == stride(1)) return usual;
    if (channels_last_strides_exact_match && !(exact && stride(0) == least)) return usual;
    return dim() == 4 ? at::MemoryFormat::ChannelsLast : at::MemoryFormat::ChannelsLast3d;
  }

  // @keep
  // @after defined
  void reset() { tensor_ = PaddleTensor(); }
  // @keep
  bool is_same(const TensorBase& other) const noexcept {
    return tensor_.impl() == other.tensor_.impl();
  }
  // @keep
  size_t use_count() const noexcept { return tensor_.impl().use_count(); }

  // @keep
  std::string toString() const {
    if (!defined()) return "UndefinedType";
    return (is_sparse() ? "Sparse" : "") + c10::DeviceTypeName(device().type()) + c10::toString(scalar_type()) + "Type";
  }

 private:
  static int64_t _PD_Pick(c10::IntArrayRef values, int64_t dim) {
    const int64_t rank = static_cast<int64_t>(values.size());
    TORCH_CHECK(-rank <= dim && dim < rank, "Dimension out of range (expected to be in range of [", -rank, ", ", rank - 1, "], but got ", dim, ")");
    return values[dim < 0 ? dim + rank : dim];
  }
};

}  // namespace at
