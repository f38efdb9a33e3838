#pragma once

#include <ATen/core/TensorBody.h>
#include <c10/core/GradMode.h>
#include <c10/util/Exception.h>
#include <utils/eager_engine.h>

#include <atomic>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "paddle/phi/api/include/api.h"
#include "paddle/phi/core/dense_tensor.h"

namespace compat {

inline const paddle::Tensor& _PD_Inner(const at::TensorBase& tensor) {
  return tensor._PD_GetInner();
}

// The history of a tensor changes through a const handle, as its values do.
inline paddle::Tensor& _PD_Writable(const at::TensorBase& tensor) {
  return const_cast<paddle::Tensor&>(_PD_Inner(tensor));
}

inline bool _PD_HasHistory(const at::TensorBase& tensor) {
  const auto* meta = egr::EagerUtils::nullable_autograd_meta(_PD_Inner(tensor));
  return meta != nullptr && !meta->StopGradient() && tensor.defined();
}

// The node that made it, or null for a leaf.
inline std::shared_ptr<egr::GradNodeBase> _PD_Maker(const at::TensorBase& tensor) {
  const bool made = _PD_HasHistory(tensor) && !egr::EagerUtils::IsLeafTensor(_PD_Inner(tensor));
  return made ? egr::EagerUtils::grad_node(_PD_Inner(tensor)) : nullptr;
}

inline void _PD_SetHistory(const at::Tensor& tensor, const std::shared_ptr<egr::GradNodeBase>& node,
                           std::pair<size_t, size_t> slot) {
  auto* meta = egr::EagerUtils::autograd_meta(&_PD_Writable(tensor));
  meta->SetStopGradient(false);
  meta->SetSingleOutRankWithSlot(slot.first, slot.second);
  meta->SetGradNode(node);
}

inline const phi::DenseTensor* _PD_AsDense(const at::TensorBase& tensor) {
  return dynamic_cast<const phi::DenseTensor*>(_PD_Inner(tensor).impl().get());
}

// Another tensor with the same memory and version, and no history.
inline at::Tensor _PD_Alias(const at::TensorBase& tensor) {
  const auto* dense = _PD_AsDense(tensor);
  if (dense == nullptr) return paddle::Tensor(_PD_Inner(tensor).impl());
  return paddle::Tensor(std::make_shared<phi::DenseTensor>(*dense));
}

// A contiguous copy with no history.
inline at::Tensor _PD_Copied(const at::TensorBase& tensor) {
  const paddle::Tensor x(_PD_Inner(tensor).impl());
  if (x.numel() == 0) return _PD_Alias(tensor);
  return x.is_contiguous() ? paddle::experimental::assign(x) : paddle::Tensor(x.contiguous().impl());
}

// Gives `to` the present history of `from`. Later changes to `from` stay there.
inline at::Tensor _PD_WithHistory(at::Tensor to, const at::Tensor& from) {
  const paddle::Tensor& source = _PD_Inner(from);
  if (const auto maker = _PD_Maker(from)) {
    _PD_SetHistory(to, maker, egr::EagerUtils::nullable_autograd_meta(source)->OutRankInfo());
  } else if (_PD_HasHistory(from)) {
    to._PD_GetInner().set_autograd_meta(source.mutable_autograd_meta());
  }
  return to;
}

inline bool _PD_IsDifferentiable(const at::TensorBase& tensor) {
  return tensor.defined() && (c10::isFloatingType(tensor.scalar_type()) || c10::isComplexType(tensor.scalar_type()));
}

// What a gradient must look like, kept without the memory of its tensor.
struct _PD_Shape {
  explicit _PD_Shape(const at::Tensor& tensor) {
    if (!tensor.defined()) return;
    const paddle::Tensor& x = _PD_Inner(tensor);
    sizes = tensor.sizes().vec();
    dtype = x.dtype();
    place = x.has_allocation() ? x.place() : phi::CPUPlace();
  }

  at::Tensor zeros() const {
    if (dtype == phi::DataType::UNDEFINED) return {};
    return paddle::experimental::full(sizes, 0, dtype, place);
  }

  std::vector<int64_t> sizes;
  phi::DataType dtype = phi::DataType::UNDEFINED;
  phi::Place place;
};

// One step of a backward pass. The engine copies its nodes, and they share this.
class _PD_Step {
 public:
  virtual ~_PD_Step() = default;
  // From a gradient for each output to one for each input. Any may be undefined.
  virtual std::vector<at::Tensor> run(std::vector<at::Tensor> grads) = 0;
  virtual void release() {}

  std::string name;
  std::vector<_PD_Shape> inputs, outputs;
  std::vector<bool> wanted;
  std::weak_ptr<egr::GradNodeBase> node;
};

class _PD_Node : public egr::GradNodeBase {
  using Slots = paddle::small_vector<std::vector<paddle::Tensor>, egr::kSlotSmallVectorSize>;

 public:
  // Makes the node of `step`, with edges to the present history of `inputs`.
  static std::shared_ptr<_PD_Node> Make(const std::shared_ptr<_PD_Step>& step,
                                        const std::vector<at::Tensor>& inputs, size_t outputs) {
    auto node = std::make_shared<_PD_Node>(step, inputs.size(), outputs);
    step->node = node;
    step->outputs.assign(outputs, _PD_Shape(at::Tensor()));
    for (size_t i = 0; i < inputs.size(); ++i) {
      step->inputs.emplace_back(inputs[i]);
      step->wanted.push_back(_PD_HasHistory(inputs[i]));
      if (step->wanted[i]) node->SetGradOutMeta(_PD_Inner(inputs[i]), i);
      node->next_.push_back(_PD_Maker(inputs[i]).get());
    }
    return node;
  }

  _PD_Node(std::shared_ptr<_PD_Step> step, size_t inputs, size_t outputs)
      : GradNodeBase(outputs, inputs), step_(std::move(step)) {}

  void AddOutput(const at::Tensor& output, size_t slot) {
    step_->outputs[slot] = _PD_Shape(output);
    _PD_SetHistory(output, step_->node.lock(), {slot, 0});
    SetGradInMeta(_PD_Inner(output), slot);
  }

  Slots operator()(Slots& slots, bool create_graph, bool) override {  // NOLINT
    const c10::AutoGradMode mode(create_graph);
    std::vector<at::Tensor> grads;
    for (const auto& slot : slots)
      grads.push_back(!slot.empty() && slot[0].has_allocation() ? at::Tensor(slot[0]) : at::Tensor());
    grads = step_->run(std::move(grads));
    Slots results(grads.size());
    for (size_t i = 0; i < grads.size(); ++i) {
      if (!step_->wanted[i]) continue;
      at::Tensor grad = grads[i];
      if (dynamic_cast<_PD_Node*>(next_[i]) == nullptr) {
        // Paddle's nodes need a gradient, and they add to it in place.
        if (grad.defined()) grad = _PD_Copied(grad);
        if (grad.defined() && create_graph) grad = _PD_WithHistory(grad, grads[i]);
        if (!grad.defined() && next_[i] != nullptr) grad = step_->inputs[i].zeros();
      }
      results[i].push_back(_PD_Inner(grad));
    }
    return results;
  }

  void ClearTensorWrappers() override { step_->release(); }
  std::shared_ptr<egr::GradNodeBase> Copy() const override { return std::make_shared<_PD_Node>(*this); }
  std::string name() override { return step_->name; }

  // Later nodes have larger numbers.
  const uint64_t order = ++Count();

 private:
  C10_API static std::atomic<uint64_t>& Count() {
    static std::atomic<uint64_t> count{0};
    return count;
  }

  std::shared_ptr<_PD_Step> step_;
  std::vector<egr::GradNodeBase*> next_;
};

// A tensor that a step keeps for the backward pass.
class _PD_Saved {
 public:
  _PD_Saved() = default;

  // For an output of the step give its `slot`, since its history holds the step.
  explicit _PD_Saved(const at::Tensor& tensor, int slot = -1) : slot_(slot) {
    if (!tensor.defined()) return;
    tensor_ = slot < 0 ? _PD_WithHistory(_PD_Alias(tensor), tensor) : _PD_Alias(tensor);
    version_ = _PD_Writable(tensor_).current_inplace_version();
  }

  at::Tensor get(const _PD_Step& step) const {
    if (!tensor_.defined()) return {};
    TORCH_CHECK(_PD_Writable(tensor_).current_inplace_version() == version_,
                "one of the variables needed for gradient computation has been "
                "modified by an inplace operation, in ", step.name);
    const at::Tensor tensor = _PD_WithHistory(_PD_Alias(tensor_), tensor_);
    if (const auto node = step.node.lock(); node && slot_ >= 0) _PD_SetHistory(tensor, node, {slot_, 0});
    return tensor;
  }

 private:
  at::Tensor tensor_;
  int slot_ = -1;
  uint32_t version_ = 0;
};

}  // namespace compat
