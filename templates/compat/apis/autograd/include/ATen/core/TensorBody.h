namespace egr {
class GradNodeBase;
}  // namespace egr

namespace at {
class Tensor {
 public:
  // These are defined in torch/csrc/autograd/variable.h.
  inline bool requires_grad() const;
  inline const Tensor& set_requires_grad(bool requires_grad) const;
  inline const Tensor& requires_grad_(bool _requires_grad = true) const;
  inline bool is_leaf() const;
  inline std::shared_ptr<egr::GradNodeBase> grad_fn() const;
  inline Tensor grad() const;
  inline void retain_grad() const;
  inline Tensor variable_data() const;
  inline Tensor tensor_data() const;
  inline Tensor data() const;
  inline void backward(const Tensor& gradient = {}, std::optional<bool> retain_graph = std::nullopt,
                       bool create_graph = false) const;
};
}  // namespace at
