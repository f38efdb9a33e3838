#pragma once

#include <utils/autograd_node.h>

#include <iterator>
#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace compat {

// Paddle keeps a history in each handle, and knows nothing of views. So when a
// write in place gives one handle a new history, the others learn of it here,
// at their next use. A call from Python forgets its writes when it returns.
class _PD_Aliases {
 public:
  // Makes the step of a tensor that was partly overwritten. Its inputs are the
  // tensor as it was, and the part that was written.
  using Overwrite = std::shared_ptr<_PD_Step> (*)(const at::Tensor& tensor, const at::Tensor& part);

  C10_API static _PD_Aliases& OfThread() {
    static thread_local _PD_Aliases aliases;
    return aliases;
  }

  // `overwrite` may be null. Then a tensor that overlaps has no gradient.
  void NoteWrite(const at::Tensor& part, Overwrite overwrite) {
    const auto* dense = _PD_AsDense(part);
    if (dense == nullptr || part.numel() == 0) return;
    if (dense->Holder().use_count() == 1 && _PD_Inner(part).impl().use_count() == 1) return;
    for (auto each = writes_.begin(); each != writes_.end();) {
      const bool unused = each->first.use_count() <= static_cast<int64_t>(each->second.size());
      each = unused ? writes_.erase(each) : std::next(each);
    }
    writes_[dense->Holder()].push_back({_PD_WithHistory(_PD_Alias(part), part), overwrite});
  }

  // Other handles of a leaf must find the history that this one has just got.
  void NoteLeaf(const at::TensorBase& leaf) {
    for (auto each = leaves_.begin(); each != leaves_.end();)
      each = each->first.expired() ? leaves_.erase(each) : std::next(each);
    const paddle::Tensor& x = _PD_Inner(leaf);
    if (x.impl().use_count() > 1) leaves_[x.impl()] = x.mutable_autograd_meta();
  }

  void Update(const at::TensorBase& tensor) {
    if (!leaves_.empty() || !writes_.empty()) Apply(tensor);
  }

  // Its owner keeps the writes of this thread, until the outermost one ends.
  struct Call {
    Call() { ++OfThread().calls_; }
    ~Call() {
      if (--OfThread().calls_ == 0) OfThread() = _PD_Aliases();
    }
    C10_DISABLE_COPY_AND_ASSIGN(Call);
  };

 private:
  struct Write {
    at::Tensor part;
    Overwrite overwrite;
  };

  struct Refusal : _PD_Step {
    std::vector<at::Tensor> run(std::vector<at::Tensor>) override {
      AT_ERROR("There is no gradient for a tensor whose memory was changed in place through another view.");
    }
  };

  static uint64_t OrderOf(const at::TensorBase& tensor) {
    const auto* node = dynamic_cast<const _PD_Node*>(_PD_Maker(tensor).get());
    return node == nullptr ? 0 : node->order;
  }

  C10_NOINLINE void Apply(const at::TensorBase& tensor) {
    paddle::Tensor& x = _PD_Writable(tensor);
    const auto leaf = leaves_.find(x.impl());
    if (leaf != leaves_.end() && x.get_autograd_meta() == nullptr) x.set_autograd_meta(leaf->second);
    const auto* dense = _PD_AsDense(tensor);
    if (dense == nullptr || !_PD_IsDifferentiable(tensor)) return;
    const auto found = writes_.find(dense->Holder());
    if (found == writes_.end() || (_PD_HasHistory(tensor) && !_PD_Maker(tensor))) return;
    const uint64_t known = OrderOf(tensor);
    egr::EagerUtils::autograd_meta(&x);
    const at::Tensor handle(x);
    for (const auto& [part, overwrite] : found->second) {
      if (OrderOf(part) <= known) continue;
      const auto& meta = _PD_AsDense(part)->meta();
      if (meta == dense->meta() && meta.offset == dense->meta().offset && meta.strides == dense->meta().strides) {
        _PD_WithHistory(handle, part);
      } else {
        const auto step = overwrite ? overwrite(handle, part) : std::make_shared<Refusal>();
        _PD_Node::Make(step, {handle, part}, 1)->AddOutput(handle, 0);
      }
    }
  }

  template <typename Key, typename Value>
  using ByOwner = std::map<std::weak_ptr<Key>, Value, std::owner_less<>>;
  ByOwner<phi::Allocation, std::vector<Write>> writes_;
  ByOwner<phi::TensorBase, std::shared_ptr<paddle::AbstractAutogradMeta>> leaves_;
  int calls_ = 0;
};

inline bool _PD_RequiresGrad(const at::TensorBase& tensor) {
  _PD_Aliases::OfThread().Update(tensor);
  return _PD_HasHistory(tensor);
}

// The same memory under another owner, so that no write gives it a history.
inline at::Tensor _PD_Detached(const at::TensorBase& tensor) {
  const auto* dense = _PD_AsDense(tensor);
  if (dense == nullptr || !dense->Holder()) return _PD_Alias(tensor);
  const std::shared_ptr<phi::Allocation> memory(dense->Holder().get(), [owner = dense->Holder()](phi::Allocation*) {});
  return paddle::Tensor(std::make_shared<phi::DenseTensor>(memory, dense->meta()));
}

}  // namespace compat
