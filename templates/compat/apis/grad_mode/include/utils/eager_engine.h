#pragma once

// Paddle's autograd engine. The wheel exports it but ships none of its headers,
// so for extensions this declares the part that the compat layer uses. Layouts
// and the order of virtual functions must follow paddle/fluid/eager.

#if __has_include("paddle/fluid/eager/backward.h")
#include "paddle/fluid/eager/api/utils/global_utils.h"
#include "paddle/fluid/eager/api/utils/hook_utils.h"
#include "paddle/fluid/eager/backward.h"
#include "paddle/fluid/eager/utils.h"
#else
#include <c10/macros/Macros.h>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "paddle/phi/api/include/tensor.h"
#include "paddle/utils/small_vector.h"

namespace paddle::imperative {
class C10_API Tracer {
 public:
  bool HasGrad() const;
  void SetHasGrad(bool has_grad);
};
}  // namespace paddle::imperative

namespace egr {

constexpr size_t kSlotSmallVectorSize = 15;

class C10_API Controller {
 public:
  static Controller& Instance();
  bool HasGrad() const { return tracer_->HasGrad(); }
  void SetHasGrad(bool has_grad) { tracer_->SetHasGrad(has_grad); }

 private:
  static thread_local std::shared_ptr<paddle::imperative::Tracer> tracer_;
};

class C10_API GradNodeBase {
  using Slots = paddle::small_vector<std::vector<paddle::Tensor>, kSlotSmallVectorSize>;

 public:
  GradNodeBase(size_t outputs, size_t inputs);
  GradNodeBase(const GradNodeBase& other);
  virtual ~GradNodeBase();
  virtual Slots operator()(Slots& grads,  // NOLINT
                           bool create_graph, bool is_new_grad) = 0;
  virtual void ClearTensorWrappers() = 0;
  virtual std::shared_ptr<GradNodeBase> Copy() const = 0;
  virtual std::string name();

  void SetGradInMeta(const paddle::Tensor& output, size_t slot);
  void SetGradOutMeta(const paddle::Tensor& input, size_t slot);

 private:
  // Room for the members, which take 912 bytes in Paddle 3.3.
  [[maybe_unused]] void* members_[192];
};

// Only the engine makes one.
class AutogradMeta : public paddle::AbstractAutogradMeta {
 public:
  AutogradMeta() = delete;
  paddle::Tensor* MutableGrad() { return grad_.get(); }
  std::shared_ptr<GradNodeBase> GetMutableGradNode() const { return node_; }
  C10_API void SetGradNode(const std::shared_ptr<GradNodeBase>& node);
  std::pair<size_t, size_t> OutRankInfo() const { return {slot_, rank_}; }
  void SetSingleOutRankWithSlot(size_t slot, size_t rank) { slot_ = slot, rank_ = rank; }
  bool StopGradient() const { return stop_gradient_ != 0; }
  void SetStopGradient(bool stop_gradient) { stop_gradient_ = stop_gradient; }

 private:
  std::shared_ptr<paddle::Tensor> grad_;
  std::shared_ptr<GradNodeBase> node_;
  size_t slot_, rank_;
  int stop_gradient_;
};

class C10_API EagerUtils {
 public:
  static AutogradMeta* autograd_meta(paddle::Tensor* tensor);
  static AutogradMeta* nullable_autograd_meta(const paddle::Tensor& tensor);
  static std::shared_ptr<GradNodeBase> grad_node(const paddle::Tensor& tensor);
  static std::shared_ptr<GradNodeBase> GetGradAccumulationNode(const paddle::Tensor& tensor);
  static bool IsLeafTensor(const paddle::Tensor& tensor);
};

C10_API void Backward(const std::vector<paddle::Tensor>& outputs,
                      const std::vector<paddle::Tensor>& grads,
                      bool retain_graph, std::string graph_dump_path);

C10_API std::vector<paddle::Tensor> Grad(
    const std::vector<paddle::Tensor>& outputs, const std::vector<paddle::Tensor>& inputs,
    const std::vector<paddle::Tensor>& grads, bool retain_graph, bool create_graph,
    bool only_inputs, bool allow_unused, const std::vector<paddle::Tensor>& without_grad,
    std::string graph_dump_path);

namespace egr_utils_api {
C10_API void RetainGradForTensor(const paddle::Tensor& tensor);
}  // namespace egr_utils_api

}  // namespace egr
#endif
