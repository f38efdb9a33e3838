#include <torch/autograd.h>

using T = const at::Tensor&;

// The gradients of a weighted sum of the result, rounded so that the order of a
// formula's steps does not matter.
template <typename F>
std::vector<at::Tensor> Gradients(F function) {
  const at::Tensor x = Of({0.5, -0.25, 0, 0.75, 0.75, -0.5}, at::kDouble, {2, 3}).requires_grad_();
  const at::Tensor y = Of({0.5, 2, 1.5}, at::kDouble).requires_grad_();
  const at::Tensor result = function(x, y);
  result.backward(Seq(result.sizes().vec(), result.scalar_type()).add(1));
  std::vector<at::Tensor> grads;
  for (T leaf : {x, y}) {
    if (leaf.grad().defined()) grads.push_back(leaf.grad().to(at::kFloat).add(0.0));
  }
  return grads;
}

#define GRADIENTS(...) Gradients([]([[maybe_unused]] T x, [[maybe_unused]] T y) -> at::Tensor { return __VA_ARGS__; })

CASE(Arithmetic) {
  SHOW(GRADIENTS(x.add(y, 2).mul(x).sub(y, 3).div(y).neg()));
  SHOW(GRADIENTS(x.mul(3).div(2).add(1).pow(2)));
  SHOW(GRADIENTS(y.pow(x).add(at::pow(2, x))));
  SHOW(GRADIENTS(x.div(y, "floor")));
  SHOW(GRADIENTS(x.to(at::kFloat).mul(y)));
}

CASE(Functions) {
  SHOW(GRADIENTS(x.sin().add(x.cos()).add(x.exp())));
  SHOW(GRADIENTS(x.tanh().add(x.sigmoid()).mul(y.log().add(y.sqrt()))));
  SHOW(GRADIENTS(x.abs().add(x.relu())));
  SHOW(GRADIENTS(x.clamp(0, 0.5).masked_fill(y.gt(1.75), 4)));
  SHOW(GRADIENTS(at::max(x, y)));
}

CASE(Reductions) {
  SHOW(GRADIENTS(x.sum(-1).mul(y.mean())));
  SHOW(GRADIENTS(x.max().add(x.mean(0, true))));
  SHOW(GRADIENTS(std::get<0>(x.max(0))));
  SHOW(GRADIENTS(x.cumsum(1).softmax(0)));
}

CASE(Products) {
  SHOW(GRADIENTS(x.matmul(y)));
  SHOW(GRADIENTS(y.matmul(x.transpose(0, 1))));
  SHOW(GRADIENTS(y.matmul(y)));
  SHOW(GRADIENTS(x.unsqueeze(2).matmul(y.unsqueeze(0))));
}

CASE(Views) {
  SHOW(GRADIENTS(x.transpose(0, 1).contiguous().reshape({-1})));
  SHOW(GRADIENTS(x.select(1, 2).unsqueeze(1).mul(y.narrow(0, 1, 2))));
  SHOW(GRADIENTS(y.expand({2, 3}).transpose(0, 1).select(1, 0)));
  SHOW(GRADIENTS(x.as_strided({2, 2}, {1, 1}, 1)));
  SHOW(GRADIENTS(x.mul(x.detach())));
}

CASE(Indexing) {
  SHOW(GRADIENTS(x.index_select(1, Of({2, 2, 0}, at::kLong))));
  SHOW(GRADIENTS(x.gather(0, Of({1, 1, 0}, at::kLong, {1, 3}))));
  SHOW(GRADIENTS(x.scatter(0, Of({1, 1, 0}, at::kLong, {1, 3}), y.unsqueeze(0))));
  SHOW(GRADIENTS(x.scatter_add(1, Of({1, 1, 0}, at::kLong, {1, 3}), y.unsqueeze(0))));
  SHOW(GRADIENTS(at::index(x, {std::nullopt, Of({2, 2}, at::kLong)})));
  SHOW(GRADIENTS(x.masked_select(x.gt(0))));
  SHOW(GRADIENTS(at::cat({x, y.unsqueeze(0), x}).triu(-1)));
  SHOW(GRADIENTS(at::stack({y, y.flip(0)}, -1).repeat({2, 1})));
}

CASE(MoreArithmetic) {
  SHOW(GRADIENTS(at::rsub(x, y, 2).square().add(y.reciprocal()).add(y.rsqrt())));
  SHOW(GRADIENTS(x.addcmul(x, y, 2).addcdiv(x, y, 3)));
  SHOW(GRADIENTS(x.lerp(y, 0.25).lerp(y, x)));
  SHOW(GRADIENTS(x.atan2(y)));
  SHOW(GRADIENTS(at::where(x.gt(0), x, y).add(at::minimum(x, y))));
}

CASE(MoreFunctions) {
  SHOW(GRADIENTS(x.tan().add(x.asin(), 2).add(x.acos()).add(x.atan()).add(x.sinh()).add(x.cosh(), 3)));
  SHOW(GRADIENTS(x.expm1().add(x.log1p()).add(x.erf()).add(y.log2()).add(y.log10())));
  SHOW(GRADIENTS(at::silu(x).add(at::leaky_relu(x, 0.25)).add(at::elu(x, 2, 3, 0.5)).add(at::softplus(x, 2, 1))));
}

CASE(MoreReductions) {
  SHOW(GRADIENTS(x.var(1, /*unbiased=*/false).add(y.std())));
  SHOW(GRADIENTS(x.log_softmax(1).add(x.logsumexp(0)).add(x.amin(1, true))));
  SHOW(GRADIENTS(x.norm(2, 1).add(y.norm(1)).add(x.norm())));
  SHOW(GRADIENTS(std::get<0>(y.sort()).add(std::get<0>(x.topk(1, 0)))));
}

CASE(MoreProductsAndIndexing) {
  SHOW(GRADIENTS(at::addmm(y, x.transpose(0, 1), x, 2, 3).add(y.outer(y.exp()))));
  SHOW(GRADIENTS(at::linear(y, x, y.narrow(0, 0, 2))));
  SHOW(GRADIENTS(x.index_add(0, Of({1}, at::kLong), y.unsqueeze(0), 2)));
  SHOW(GRADIENTS(at::constant_pad_nd(x, {1, -1}).add(x.split(2, 1)[1])));
  SHOW(GRADIENTS(x.clone().index_put_({Of({1}, at::kLong)}, y).index({"...", at::indexing::Slice(0, 3, 2)})));
}

CASE(WritesInPlace) {
  SHOW(GRADIENTS(x.clone().mul_(y).add_(x)));
  SHOW(GRADIENTS(x.clone().transpose_(0, 1).unsqueeze_(0)));
  SHOW(Gradients([](T x, T y) {
    const at::Tensor out = at::zeros({3, 3}, x.options()), early_view = out.narrow(1, 1, 2);
    out.narrow(0, 0, 2).copy_(x);
    out.select(0, 1).mul_(y);
    out.select(0, 2).copy_(y.mul(y));
    return out.sum(1).add(early_view.sum(1)).add(out.detach().select(0, 0));
  }));
  SHOW(Gradients([](T x, T) {
    const at::Tensor out = x.mul(2);
    out.select(1, 0).zero_();
    return out;
  }));
}

CASE(SecondDerivative) {
  const at::Tensor x = Of({1, 2}, at::kDouble).requires_grad_();
  const auto first = torch::autograd::grad({x.pow(3).select(0, 1).add(x.log().sum())}, {x}, {}, std::nullopt, true)[0];
  SHOW(first);
  SHOW(torch::autograd::grad({first.sum()}, {x})[0]);
}

CASE(WhatIsRecorded) {
  const at::Tensor x = torch::ones({2}, torch::requires_grad());
  SHOW(x.is_leaf());
  SHOW(x.mul(2).requires_grad());
  SHOW(x.gt(0).requires_grad());
  SHOW(x.detach().requires_grad());
  SHOW(x.contiguous().is_leaf());
  SHOW(at::zeros(x.sizes(), x.options()).requires_grad());
  at::NoGradGuard guard;
  SHOW(x.mul(2).requires_grad());
  SHOW(x.add_(1));
}

CASE(WhatIsRefused) {
  const at::Tensor x = Seq({2}).requires_grad_();
  at::Tensor out = Seq({2});
  TRY(x.add_(1));
  TRY(at::mul_out(out, x, x));
  TRY(x.exp().add_(1).sum().backward());
  const at::Tensor loss = x.mul(x).sum();
  TRY(loss.backward());
  TRY(loss.backward());
}
