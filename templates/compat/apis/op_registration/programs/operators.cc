#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/autograd.h>
#include <torch/library.h>

template <typename Signature>
auto Op(const char* name, const char* overload = "") {
  return c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).typed<Signature>();
}

at::Tensor Scale(const at::Tensor& x, double factor) { return x.mul(factor); }

at::Tensor& Grow(at::Tensor& x) { return x.add_(1); }  // NOLINT

std::tuple<int64_t, std::vector<int64_t>> Lists(at::IntArrayRef a, at::IntArrayRef b, at::OptionalIntArrayRef c) {
  return {a[0] - b[0], c ? c->vec() : std::vector<int64_t>()};
}

struct Scaled : torch::autograd::Function<Scaled> {
  static at::Tensor forward(torch::autograd::AutogradContext*, const at::Tensor& x, double factor) {
    at::AutoDispatchBelowADInplaceOrView below;
    return Op<decltype(Scale)>("registered::scale").call(x, factor);
  }
  static torch::autograd::variable_list backward(torch::autograd::AutogradContext*, torch::autograd::variable_list grads) {
    return {grads[0].mul(100), at::Tensor()};
  }
};

TORCH_LIBRARY_IMPL(registered, CPU, m) {
  m.impl(TORCH_SELECTIVE_NAME("registered::scale"), TORCH_FN(Scale));
  m.impl("grow_", &Grow);
  m.impl("which", [](const at::Tensor&) -> std::string { return "CPU"; });
  m.impl("fresh", [](const at::Tensor&) { return Seq({1}); });
}

TORCH_LIBRARY(registered, m) {
  m.def(TORCH_SELECTIVE_SCHEMA("registered::scale(Tensor x, float factor=2) -> Tensor"));
  m.def("grow_(Tensor(a!) x) -> Tensor(a!)", {at::Tag::pt2_compliant_tag});
  m.def("lists(int[] a, int[] b, int[]? c) -> (int, int[])", Lists);
  m.def("which(Tensor x) -> str");
  m.def("which.general(Tensor x) -> str");
  m.def("which.none(Tensor x) -> str");
  m.def("fresh(Tensor x) -> Tensor");
  m.def("fail", [](int64_t index) { TORCH_CHECK_INDEX(index < 0, "bad index"); });
}

TORCH_LIBRARY_FRAGMENT(registered, m) {
  for (const char* name : {"which", "which.general"})
    m.impl(name, c10::DispatchKey::CompositeExplicitAutograd, [](const at::Tensor&) -> std::string { return "composite"; });
  for (const char* name : {"which", "which.general", "which.none"})
    m.impl(name, torch::dispatch(at::kCUDA, [](const at::Tensor&) -> std::string { return "CUDA"; }));
}

TORCH_LIBRARY_IMPL(registered, Autograd, m) {
  m.impl("scale", [](const at::Tensor& x, double factor) { return Scaled::apply(x, factor); });
}

static auto registry = torch::RegisterOperators().op("older::scale", &Scale).op("older::answer", [] { return int64_t{42}; });

CASE(CallsThroughTheDispatcher) {
  SHOW(Op<decltype(Scale)>("older::scale").call(Seq({2}), 3));
  SHOW(Op<int64_t()>("older::answer").call());
  SHOW(Op<decltype(Lists)>("registered::lists").call({7}, {2}, std::nullopt));
  SHOW(Op<decltype(Lists)>("registered::lists").call({1}, {2}, at::IntArrayRef({3, 4})));
  at::Tensor x = Seq({2});
  SHOW(&Op<decltype(Grow)>("registered::grow_").call(x) == &x);
  SHOW(x);
  TRY(Op<int64_t()>("older::missing"));
  SHOW(c10::Dispatcher::singleton().findSchema({"older::missing", ""}).has_value());
}

CASE(ChoosesTheKernelOfTheDevice) {
  for (const char* overload : {"", "general", "none"})
    SHOW(Op<std::string(const at::Tensor&)>("registered::which", overload).call(Seq({1})));
}

CASE(AutogradKernelRunsFirst) {
  const at::Tensor x = Seq({2}).requires_grad_();
  const at::Tensor y = Op<decltype(Scale)>("registered::scale").call(x, 3);
  SHOW(y);
  y.backward(Of({1, 2}, at::kFloat));
  SHOW(x.grad());
}

CASE(KernelWithoutGradientPassesNone) {
  const at::Tensor x = Seq({2}).requires_grad_();
  const at::Tensor y = Op<at::Tensor(const at::Tensor&)>("registered::fresh").call(x);
  SHOW(y.requires_grad());
  TRY(y.backward());
  SHOW(x.grad().defined());
}

CASE(ErrorKeepsItsType) {
  try {
    Op<void(int64_t)>("registered::fail").call(1);
  } catch (const c10::IndexError& error) {
    SHOW(error.msg());
  }
}
