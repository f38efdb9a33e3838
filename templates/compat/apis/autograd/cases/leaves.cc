#include <torch/autograd.h>
#include <torch/csrc/autograd/VariableTypeUtils.h>

CASE(FlagIsSharedByHandles) {
  const at::Tensor x = Seq({2}), handle = x;
  SHOW(x.requires_grad());
  SHOW(x.requires_grad_().requires_grad());
  SHOW(handle.requires_grad());
  SHOW(x.is_leaf());
  SHOW(x.grad_fn() == nullptr);
  SHOW(x.grad().defined());
  SHOW(x.variable_data().requires_grad());
  SHOW(x.tensor_data().requires_grad());
  SHOW(x.data().data_ptr() == x.data_ptr());
  SHOW(torch::autograd::any_variable_requires_grad({at::Tensor(), Seq({1}), x}));
  SHOW(handle.set_requires_grad(false).requires_grad());
  SHOW(x.requires_grad());
  TRY(Seq({2}, at::kLong).requires_grad_());
  TRY(x.retain_grad());
  TRY(torch::autograd::increment_version(x));
}

CASE(GradientsOfALeafAddUp) {
  const at::Tensor x = Seq({2}).requires_grad_(), gradient = Of({3, 4}, at::kFloat);
  x.backward(gradient);
  x.backward(gradient);
  SHOW(x.grad());
  SHOW(gradient);
}

CASE(BackwardChecksItsGradient) {
  const at::Tensor x = Seq({2}).requires_grad_();
  TRY(x.backward());
  TRY(x.backward(Seq({3})));
  TRY(Seq({1}).backward());
  TRY(torch::autograd::grad({x}, {Seq({2})}, {Seq({2})}));
}
