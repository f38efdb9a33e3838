#pragma once

#include <ATen/TensorIndexing.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/alias.h>
#include <c10/core/List.h>
#include <utils/op_empty.h>

#include <optional>
#include <vector>

namespace compat {

// `tensor[indices]` in two steps: a view, and the tensors that pick from it.
class _PD_PythonIndex {
 public:
  _PD_PythonIndex(const at::Tensor& tensor, at::ArrayRef<at::indexing::TensorIndex> indices) : view_(tensor) {
    TORCH_CHECK(tensor.defined(), "Cannot index an undefined tensor");
    TORCH_CHECK(!indices.empty(), "Passing an empty index list is not valid syntax");
    int64_t unnamed = tensor.dim();
    for (const auto& index : indices) {
      unnamed -= index.is_tensor() ? DimsOf(index.tensor()) : index.is_integer() || index.is_slice();
    }
    TORCH_CHECK(unnamed >= 0, "too many indices for tensor of dimension ", tensor.dim());
    for (const auto& index : indices) {
      if (index.is_integer()) {
        view_ = view_.select(dim_, index.integer());
      } else if (index.is_slice()) {
        const auto& slice = index.slice();
        view_ = view_.slice(dim_, slice.start(), slice.stop(), slice.step());
        Pass(1);
      } else if (index.is_ellipsis()) {
        Pass(unnamed);
      } else if (index.is_none()) {
        view_ = view_.unsqueeze(dim_);
        Pass(1);
      } else if (index.is_boolean()) {
        PickAllOrNothing(index.boolean());
      } else {
        Apply(index.tensor());
      }
    }
  }

  const at::Tensor& view() const { return view_; }
  // As `at::index` takes them. Without any, the view is the result.
  const c10::List<std::optional<at::Tensor>>& picks() const { return picks_; }

 private:
  static bool IsMask(const at::Tensor& index) {
    return index.defined() && (index.scalar_type() == at::kBool || index.scalar_type() == at::kByte);
  }

  static int64_t DimsOf(const at::Tensor& index) {
    return IsMask(index) ? index.dim() : 1;
  }

  void Pass(int64_t dims) {
    dim_ += dims;
    passed_ += dims;
  }

  void Pick(const at::Tensor& index) {
    for (; passed_ > 0; --passed_) picks_.push_back(std::optional<at::Tensor>());
    picks_.push_back(std::optional<at::Tensor>(index));
    dim_ += DimsOf(index);
  }

  // A bool adds a dim of length 1 or 0.
  void PickAllOrNothing(bool all) {
    view_ = view_.unsqueeze(dim_);
    Pick(_PD_Empty({all ? 1 : 0}, view_.options().dtype(at::kLong)).zero_());
  }

  // A 0-dim tensor counts as the integer or the bool in it.
  void Apply(const at::Tensor& index) {
    if (!index.defined()) {
      Pass(1);
    } else if (index.dim() > 0 || !c10::isIntegralType(index.scalar_type(), /*includeBool=*/true)) {
      Pick(index);
    } else if (IsMask(index)) {
      PickAllOrNothing(index.item().to<bool>());
    } else {
      view_ = view_.select(dim_, index.item().to<int64_t>());
    }
  }

  at::Tensor view_;
  c10::List<std::optional<at::Tensor>> picks_;
  int64_t dim_ = 0;     // The view's dim that the next index is for.
  int64_t passed_ = 0;  // How many dims stayed whole since the last pick.
};

}  // namespace compat

namespace at {

inline at::Tensor Tensor::index(ArrayRef<at::indexing::TensorIndex> indices) const {
  const compat::_PD_PythonIndex index(*this, indices);
  const at::Tensor& part = index.view();
  if (!index.picks().empty()) return part.index(index.picks());
  return at::alias(part);
}

inline at::Tensor Tensor::index(std::initializer_list<at::indexing::TensorIndex> indices) const {
  return index(ArrayRef<at::indexing::TensorIndex>(indices));
}

#if BASE_HAS("ATen/indexing.h")
inline at::Tensor Tensor::index(const std::vector<at::indexing::Slice>& indices) const {
  return index(std::vector<at::indexing::TensorIndex>(indices.begin(), indices.end()));
}
#endif

}  // namespace at
