#include <torch/autograd.h>

using torch::autograd::AutogradContext;
using torch::autograd::Function;
using torch::autograd::variable_list;

at::Tensor Leaf(std::vector<int64_t> sizes) { return Seq(sizes).add(1).requires_grad_(); }

// scale * a * b, with broadcasting.
struct Product : Function<Product> {
  static at::Tensor forward(AutogradContext* ctx, at::Tensor a, double scale, const at::Tensor& b) {
    ctx->saved_data["scale"] = scale;
    ctx->save_for_backward({a, b});
    return a.mul(b).mul(scale);
  }
  static variable_list backward(AutogradContext* ctx, variable_list grads) {
    const auto saved = ctx->get_saved_variables();
    const double scale = ctx->saved_data["scale"].toDouble();
    return {ctx->needs_input_grad(0) ? Product::apply(grads[0], scale, saved[1]) : at::Tensor(), at::Tensor(),
            ctx->needs_input_grad(1) ? Product::apply(grads[0], scale, saved[0]) : at::Tensor()};
  }
};

// Twice x, three times x, a constant and an integer.
struct Several : Function<Several> {
  static variable_list forward(AutogradContext* ctx, at::Tensor x, bool zeros) {
    const at::Tensor constant = x.mul(4);
    ctx->mark_non_differentiable({constant});
    ctx->set_materialize_grads(zeros);
    return {x.mul(2), x.mul(3), constant, Seq({1}, at::kLong)};
  }
  static variable_list backward(AutogradContext*, variable_list grads) {
    return {grads[1].defined() ? grads[0].mul(2).add(grads[1].mul(3)) : grads[0].mul(-1), at::Tensor()};
  }
};

// Adds x to `out` in place, or to nothing.
struct AddInto : Function<AddInto> {
  static at::Tensor forward(AutogradContext* ctx, at::Tensor x, std::optional<at::Tensor> out) {
    if (!out) return x;
    ctx->mark_dirty({*out});
    return out->add_(x);
  }
  static variable_list backward(AutogradContext*, variable_list grads) { return {grads[0], at::Tensor()}; }
};

// Its backward returns what it was told to.
struct Given : Function<Given> {
  static at::Tensor forward(AutogradContext* ctx, at::Tensor x, std::vector<at::Tensor> grads) {
    ctx->saved_data["grads"] = grads;
    return at::sum(x);
  }
  static variable_list backward(AutogradContext* ctx, variable_list) { return ctx->saved_data["grads"].toTensorVector(); }
};

// Its gradient is its own result.
struct KeepsResult : Function<KeepsResult> {
  static at::Tensor forward(AutogradContext* ctx, at::TensorList xs) {
    const at::Tensor result = xs[0].add(xs[1]);
    ctx->save_for_backward({result});
    return result;
  }
  static variable_list backward(AutogradContext* ctx, variable_list grads) {
    const at::Tensor grad = Product::apply(grads[0], 1.0, ctx->get_saved_variables()[0]);
    return {grad, grad};
  }
};

CASE(GradientsReachLeaves) {
  const auto a = Leaf({2, 3}), b = Leaf({3});
  const auto y = Product::apply(Product::apply(a, 2.0, b), 1.0, Seq({3}));
  SHOW(y);
  SHOW(y.requires_grad());
  SHOW(y.is_leaf());
  y.backward(Seq({2, 3}), /*retain_graph=*/true);
  y.backward(Seq({2, 3}));
  SHOW(a.grad());
  SHOW(b.grad());
  SHOW(Says("second time", [&] { y.backward(Seq({2, 3})); }));
}

CASE(NoHistoryWhereNoneIsNeeded) {
  SHOW(Product::apply(Seq({2}), 1.0, Seq({2})).requires_grad());
  const auto x = Leaf({2});
  at::NoGradGuard guard;
  SHOW(Product::apply(x, 1.0, x).requires_grad());
}

CASE(SecondDerivative) {
  const auto x = Leaf({3}), ones = Of({1, 1, 1}, at::kFloat);
  const auto cube = Product::apply(Product::apply(x, 1.0, x), 1.0, x);
  const auto first = torch::autograd::grad({cube}, {x}, {ones}, std::nullopt, true)[0];
  SHOW(first);
  SHOW(torch::autograd::grad({first}, {x}, {ones})[0]);
  SHOW(x.grad().defined());
}

CASE(UnusedOutputsGetZerosOrNothing) {
  for (const bool zeros : {true, false}) {
    const auto x = Leaf({2});
    const auto outputs = Several::apply(x, zeros);
    for (const auto& output : outputs) SHOW(output.requires_grad());
    outputs[0].backward(Of({1, 10}, at::kFloat));
    SHOW(x.grad());
  }
}

CASE(DirtyInputGetsTheHistory) {
  const auto x = Leaf({2}), out = Seq({2});
  AddInto::apply(x, std::optional<at::Tensor>(out));
  SHOW(out);
  SHOW(out.requires_grad());
  out.backward(Of({5, 6}, at::kFloat));
  SHOW(x.grad());
  TRY(AddInto::apply(x, std::optional<at::Tensor>(Leaf({2}))));
  SHOW(AddInto::apply(x, std::optional<at::Tensor>()).is_leaf());
  SHOW(x.is_leaf());
}

CASE(ChangedSavedTensorIsRefused) {
  const auto x = Leaf({2}), factor = Seq({2});
  const auto y = Product::apply(x, 1.0, factor);
  AddInto::apply(Seq({2}), std::optional<at::Tensor>(factor));
  SHOW(Says("inplace operation", [&] { y.backward(Seq({2})); }));
}

CASE(ReturnedGradientsAreChecked) {
  const auto grad_of = [](std::vector<at::Tensor> grads) {
    const auto x = Leaf({2});
    Given::apply(x, grads).backward();
    return x.grad();
  };
  const at::Tensor none;
  SHOW(grad_of({Seq({3, 2}, at::kDouble), none, none}));
  SHOW(grad_of({none, none}).defined());
  SHOW(grad_of({Seq({3}), none}));
  SHOW(grad_of({Seq({2})}));
  SHOW(grad_of({Seq({2}), Seq({2})}));
}

CASE(ListOfInputsAndSavedResult) {
  const std::vector<at::Tensor> xs = {Leaf({2}), Leaf({2})};
  for (int pass = 0; pass < 2; ++pass) KeepsResult::apply(at::TensorList(xs)).backward(Of({1, 10}, at::kFloat));
  SHOW(xs[0].grad());
  SHOW(xs[1].grad());
}

CASE(EmptyTensors) {
  const auto x = Leaf({0, 2});
  Product::apply(x, 1.0, Seq({2})).backward(Seq({0, 2}));
  SHOW(x.grad());
}
