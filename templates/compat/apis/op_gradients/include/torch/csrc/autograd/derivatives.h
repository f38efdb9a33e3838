#pragma once

#include <ATen/Functions.h>
#include <torch/csrc/autograd/variable.h>
#include <utils/fitted_gradient.h>
#include <utils/history.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string_view>
#include <vector>

namespace compat {

// The gradient of one input of one call. Formulas are written with ops, so they
// can be differentiated again. The caller undoes broadcasting and promotion.
class _PD_Derivative {
  using Tensor = at::Tensor;
  using Kept = _PD_OpStep::Tensor;
  using Found = std::optional<Tensor>;

 public:
  static Tensor Of(const _PD_OpStep& step, size_t input, const std::vector<Tensor>& grads) {
    const _PD_Derivative derivative(step, step.tensors[input], grads);
    const bool real = std::none_of(step.tensors.begin(), step.tensors.end(), [](const Kept& kept) {
      return kept.meta.dtype == phi::DataType::COMPLEX64 || kept.meta.dtype == phi::DataType::COMPLEX128;
    });
    for (const auto family : {&_PD_Derivative::OfView, &_PD_Derivative::OfArithmetic, &_PD_Derivative::OfFunction,
                              &_PD_Derivative::OfChoice, &_PD_Derivative::OfReduction, &_PD_Derivative::OfProduct,
                              &_PD_Derivative::OfIndexing}) {
      if (const Found found = real ? (derivative.*family)() : Found()) return _PD_Fitted(*found, step, input);
    }
    C10_THROW_ERROR(NotImplementedError, c10::str("The derivative of this call of at::", step.name, " for '",
                                                  step.tensors[input].name, "' is not implemented on Paddle."));
  }

 private:
  _PD_Derivative(const _PD_OpStep& step, const Kept& input, const std::vector<Tensor>& grads)
      : step_(step), input_(input), grads_(grads), grad(grads[0]) {}

  template <typename... Names>
  bool Is(Names... ops) const { return ((step_.name == ops) || ...); }
  bool For(std::string_view parameter) const { return input_.name == parameter; }

  const Kept* Find(std::string_view name, size_t position = 0) const {
    for (const Kept& kept : step_.tensors) {
      if (kept.name == name && kept.position == position) return &kept;
    }
    return nullptr;
  }

  const _PD_Value& Constant(std::string_view name) const {
    static const _PD_Value none(std::nullopt);
    for (const auto& constant : step_.constants) {
      if (constant.first == name) return constant.second;
    }
    return none;
  }

  bool Has(std::string_view name) const { return (Find(name) && Find(name)->memory) || !Constant(name).numbers.empty(); }
  at::Scalar Number(std::string_view name, at::Scalar otherwise = 1) const { return Has(name) ? Constant(name).numbers.at(0) : otherwise; }
  int64_t Int(std::string_view name) const { return Number(name, 0).toLong(); }

  std::vector<int64_t> Ints(std::string_view name) const {
    std::vector<int64_t> ints;
    for (const at::Scalar& number : Constant(name).numbers) ints.push_back(number.toLong());
    return ints;
  }

  // An argument that is a tensor or a number, or a result.
  Tensor T(std::string_view name, size_t position = 0) const {
    if (Find(name, position) == nullptr) return at::scalar_tensor(Constant(name).numbers.at(0), grad.options());
    TORCH_CHECK(!step_.released, "Trying to backward through the graph a second time. "
                "Specify retain_graph=True when calling backward the first time.");
    return Find(name, position)->saved.get(step_);
  }

  Tensor X() const { return T("self"); }
  Tensor Y() const { return T("result"); }
  Tensor Unless(const Tensor& mask) const { return grad.masked_fill(mask, 0); }
  Tensor OnlyIf(const Tensor& mask) const { return Unless(mask.eq(0)); }
  Tensor Zeros() const { return at::zeros(Sizes(input_), grad.options()); }
  static Tensor OneMinus(const Tensor& x) { return x.neg().add(1); }
  static std::vector<int64_t> Sizes(const Kept& kept) { return common::vectorize(kept.meta.dims); }

  static int64_t Start(const Kept& kept) { return kept.meta.offset / phi::SizeOf(kept.meta.dtype); }

  // For each element, its place in the memory, from `first` to `end`.
  static Tensor Places(const Kept& kept, const Tensor& all, int64_t first) {
    return all.as_strided(Sizes(kept), common::vectorize(kept.meta.strides), Start(kept) - first).reshape({-1});
  }

  // Adds each gradient to the element of `size` that `places` names.
  static Tensor Spread(const Tensor& grads, const Tensor& places, int64_t size) {
    return at::zeros({size}, grads.options()).scatter_add(0, places.reshape({-1}), grads.reshape({-1}));
  }

  // For an op that only picks elements: `pick` does the same to their numbers.
  template <typename F>
  Tensor Picked(F pick) const {
    const int64_t count = common::product(input_.meta.dims);
    const Tensor numbers = at::arange(count, grad.options().dtype(at::kLong)).reshape(Sizes(input_));
    return Spread(grad, pick(numbers), count).reshape(Sizes(input_));
  }

  // A result that shares memory with `self` needs only their strides.
  Found OfView() const {
    if (Is("reshape", "view", "flatten", "unflatten", "squeeze", "unsqueeze", "ravel", "view_as", "reshape_as") &&
        Find("result")->meta.dtype == input_.meta.dtype)
      return For("self") ? grad.reshape(Sizes(input_)) : Tensor();
    if (Is("expand", "expand_as", "broadcast_to", "clone", "contiguous", "to", "toType", "type_as", "cpu", "alias"))
      return For("self") ? grad.to(grad.options().device(c10::Device(step_.inputs[0].place))) : Tensor();
    const Kept& self = step_.tensors[0];
    if (!For("self") && !Is("overwrite")) return std::nullopt;
    const Kept* result = Is("overwrite") ? &self : Find("result");
    const bool shares = result->memory == self.memory && result->meta.dtype == self.meta.dtype;
    if (!shares || (step_.in_place && !Is("t", "transpose", "as_strided"))) return std::nullopt;
    const auto given = std::find_if(grads_.begin(), grads_.end(), [](const Tensor& each) { return each.defined(); });
    const auto options = given->options();
    if (common::product(input_.meta.dims) == 0) return at::zeros(Sizes(input_), options);
    int64_t first = Start(self), end = 0;
    for (const Kept& kept : step_.tensors) {
      if (kept.memory != self.memory) continue;
      int64_t last = Start(kept);
      for (int dim = 0; dim < kept.meta.dims.size(); ++dim) last += std::max<int64_t>(kept.meta.dims[dim] - 1, 0) * kept.meta.strides[dim];
      first = std::min(first, Start(kept));
      end = std::max(end, last + 1);
    }
    const Tensor all = at::arange(end - first, options.dtype(at::kLong));
    Tensor flat = at::zeros({end - first}, options);
    for (size_t i = 0; i < grads_.size(); ++i) {
      const Kept& view = Is("overwrite") ? self : *Find("result", i);
      if (grads_[i].defined()) flat = flat.add(Spread(grads_[i], Places(view, all, first), end - first));
    }
    if (Is("overwrite") && For("self")) flat = flat.scatter(0, Places(*Find("part"), all, first), 0);
    // Elements of the input that share a place share its gradient.
    const Tensor places = Places(input_, all, first);
    const Tensor counts = Spread(at::ones(places.sizes(), options), places, end - first);
    return flat.gather(0, places).div(counts.gather(0, places)).reshape(Sizes(input_));
  }

  Found OfArithmetic() const {
    if (!grad.defined()) return std::nullopt;
    const bool self = For("self");
    if (Is("add")) return self ? grad : grad.mul(Number("alpha"));
    if (Is("sub")) return self ? grad : grad.mul(Number("alpha")).neg();
    if (Is("rsub")) return self ? grad.mul(Number("alpha")).neg() : grad;
    if (Is("neg")) return grad.neg();
    if (Is("mul")) return grad.mul(T(self ? "other" : "self"));
    if (Is("div") && !Constant("rounding_mode").text.empty()) return Zeros();
    if (Is("div")) return self ? grad.div(T("other")) : grad.mul(X().div(T("other")).div(T("other"))).neg();
    if (Is("addcmul", "addcdiv") && self) return grad;
    if (Is("addcmul")) return grad.mul(T(For("tensor1") ? "tensor2" : "tensor1")).mul(Number("value"));
    if (Is("addcdiv")) {
      const Tensor part = grad.mul(Number("value")).div(T("tensor2"));
      return For("tensor1") ? part : part.mul(T("tensor1")).div(T("tensor2")).neg();
    }
    if (Is("lerp") && For("weight")) return grad.mul(T("end").sub(X()));
    if (Is("lerp")) return grad.mul(self ? OneMinus(T("weight")) : T("weight"));
    if (Is("pow") && self) return grad.mul(T("exponent").mul(X().pow(T("exponent").sub(1)))).masked_fill(T("exponent").eq(0), 0);
    if (Is("pow")) return grad.mul(Y().mul(X().log()).masked_fill(X().eq(0).mul(T("exponent").ge(0)), 0));
    if (Is("atan2")) return grad.mul(self ? T("other") : X().neg()).div(X().mul(X()).add(T("other").mul(T("other"))));
    if (Is("copy", "fill")) return self ? Zeros() : grad;
    if (Is("zero", "floor", "ceil", "round", "trunc", "sign", "sgn")) return Zeros();
    if (Is("detach")) return Tensor();
    return std::nullopt;
  }

  Found OfFunction() const {
    if (!grad.defined() || !For("self")) return std::nullopt;
    if (Is("abs")) return grad.mul(X().sign());
    if (Is("square")) return grad.mul(X()).mul(2);
    if (Is("reciprocal")) return grad.mul(Y().mul(Y())).neg();
    if (Is("sqrt")) return grad.div(Y().mul(2));
    if (Is("rsqrt")) return grad.mul(Y().pow(3)).mul(-0.5);
    if (Is("exp")) return grad.mul(Y());
    if (Is("expm1")) return grad.mul(Y().add(1));
    if (Is("log")) return grad.div(X());
    if (Is("log1p")) return grad.div(X().add(1));
    if (Is("log2", "log10")) return grad.div(X().mul(std::log(Is("log2") ? 2 : 10)));
    if (Is("sin")) return grad.mul(X().cos());
    if (Is("cos")) return grad.mul(X().sin()).neg();
    if (Is("tan")) return grad.mul(Y().mul(Y()).add(1));
    if (Is("asin", "acos")) return grad.div(OneMinus(X().mul(X())).sqrt()).mul(Is("asin") ? 1 : -1);
    if (Is("atan")) return grad.div(X().mul(X()).add(1));
    if (Is("sinh", "cosh")) return grad.mul(X().exp().add(X().neg().exp(), Is("sinh") ? 1 : -1)).div(2);
    if (Is("tanh")) return grad.mul(OneMinus(Y().mul(Y())));
    if (Is("sigmoid")) return grad.mul(Y().mul(OneMinus(Y())));
    if (Is("erf")) return grad.mul(X().mul(X()).neg().exp()).mul(2 / std::sqrt(std::acos(-1.0)));
    if (Is("silu")) return grad.mul(X().sigmoid()).mul(X().mul(OneMinus(X().sigmoid())).add(1));
    if (Is("relu")) return Unless(Y().le(0));
    if (Is("leaky_relu")) return OnlyIf(X().gt(0)).add(Unless(X().gt(0)).mul(Number("negative_slope")));
    if (Is("elu")) {
      const Tensor slope = X().masked_fill(X().gt(0), 0).mul(Number("input_scale")).exp().mul(Number("input_scale")).mul(Number("alpha"));
      return grad.mul(slope.masked_fill(X().gt(0), 1)).mul(Number("scale"));
    }
    if (Is("softplus")) {
      const Tensor scaled = X().mul(Number("beta"));
      return grad.mul(scaled.sigmoid().masked_fill(scaled.gt(Number("threshold")), 1));
    }
    return std::nullopt;
  }

  Found OfChoice() const {
    if (!grad.defined()) return std::nullopt;
    if (Is("where")) return For("self") ? OnlyIf(T("condition")) : Unless(T("condition").eq(1));
    if (Is("masked_fill")) return For("self") ? Unless(T("mask")) : OnlyIf(T("mask"));
    if (Is("tril")) return grad.tril(Int("diagonal"));
    if (Is("triu")) return grad.triu(Int("diagonal"));
    if (Is("clamp", "clamp_min", "clamp_max") && For("self")) {
      const Tensor above = Has("min") ? OnlyIf(X().ge(T("min"))) : grad;
      return Has("max") ? above.masked_fill(X().le(T("max")).eq(0), 0) : above;
    }
    if (Is("maximum", "minimum", "max", "min") && Find("other")) {
      const Tensor own = T(input_.name), rival = T(For("self") ? "other" : "self");
      return Unless(Is("maximum", "max") ? own.lt(rival) : own.gt(rival)).sub(OnlyIf(own.eq(rival)).mul(0.5));
    }
    return std::nullopt;
  }

  // The dims that were reduced. None means all.
  std::vector<int64_t> Dims() const {
    const int64_t rank = input_.meta.dims.size();
    std::vector<int64_t> dims = rank > 0 ? Ints("dim") : std::vector<int64_t>();
    for (int64_t& dim : dims) dim = (dim + rank) % rank;
    if (!dims.empty()) return dims;
    dims.resize(rank);
    std::iota(dims.begin(), dims.end(), 0);
    return dims;
  }

  // A result, or its gradient, as with `keepdim`.
  Tensor WithDims(const Tensor& reduced) const {
    std::vector<int64_t> sizes = Sizes(input_);
    for (const int64_t dim : Dims()) sizes[dim] = 1;
    return reduced.reshape(sizes);
  }

  Found OfReduction() const {
    if (!grad.defined() || !For("self")) return std::nullopt;
    const auto sizes = Sizes(input_);
    const double count = static_cast<double>(common::product(input_.meta.dims)) / std::max<int64_t>(grad.numel(), 1);
    const auto total = [&](const Tensor& x) { return x.sum(Dims(), /*keepdim=*/true); };
    if (Is("sum")) return WithDims(grad).expand(sizes);
    if (Is("mean")) return WithDims(grad).div(count).expand(sizes);
    if (Is("max", "min") && Has("dim")) return Zeros().scatter(Int("dim"), WithDims(T("result", 1)), WithDims(grad));
    if (Is("sort", "topk")) return Zeros().scatter(Number("dim", -1).toLong(), T("result", 1), grad);
    if (Is("max", "min", "amax", "amin")) {
      const Tensor ties = X().eq(WithDims(Y()));
      return WithDims(grad).div(total(ties)).mul(ties);
    }
    if (Is("var", "std")) {
      const double freedom = count - Number(Has("unbiased") ? "unbiased" : "correction").toDouble();
      const Tensor slope = WithDims(grad).mul(X().sub(total(X()).div(count))).div(freedom);
      return Is("var") ? slope.mul(2) : slope.div(WithDims(Y())).masked_fill(WithDims(Y()).eq(0), 0);
    }
    if (Is("cumsum")) return grad.flip(Dims()).cumsum(Int("dim")).flip(Dims());
    if (Is("softmax")) return Y().mul(grad.sub(total(grad.mul(Y()))));
    if (Is("log_softmax")) return grad.sub(Y().exp().mul(total(grad)));
    if (Is("logsumexp")) return WithDims(grad).mul(X().sub(WithDims(Y())).exp());
    if (Is("norm", "linalg_vector_norm") && Constant("p").text.empty()) {
      const double p = Number(Is("norm") ? "p" : "ord", 2).toDouble();
      if (p == 1) return WithDims(grad).mul(X().sign());
      if (p == 2) return WithDims(grad).mul(X().div(WithDims(Y())).masked_fill(WithDims(Y()).eq(0), 0));
    }
    return std::nullopt;
  }

  Found OfProduct() const {
    if (Is("outer")) return For("self") ? grad.matmul(T("vec2")) : X().matmul(grad);
    if (Is("linear") && Find("weight")->meta.dims.size() == 2) {
      if (!For("weight")) return For("bias") ? grad : grad.matmul(T("weight"));
      const auto sizes = Sizes(input_);
      return grad.reshape({-1, sizes[0]}).transpose(0, 1).matmul(T("input").reshape({-1, sizes[1]}));
    }
    const bool adds = Is("addmm", "addmv", "baddbmm");
    if (!grad.defined() || !(adds || Is("matmul", "mm", "bmm", "mv", "dot"))) return std::nullopt;
    if (adds && For("self")) return grad.mul(Number("beta"));
    const Kept &left = step_.tensors[adds], &right = step_.tensors[adds + 1];
    const bool column = right.meta.dims.size() == 1, row = left.meta.dims.size() == 1;
    Tensor matrix = (column ? grad.unsqueeze(-1) : grad).mul(Number("alpha"));
    if (row) matrix = matrix.unsqueeze(-2);
    if (&input_ == &left) {
      const Tensor found = matrix.matmul(column ? T(right.name).unsqueeze(0) : T(right.name).transpose(-1, -2));
      return row ? found.select(-2, 0) : found;
    }
    const Tensor found = (row ? T(left.name).unsqueeze(1) : T(left.name).transpose(-1, -2)).matmul(matrix);
    return column ? found.select(-1, 0) : found;
  }

  Found OfIndexing() const {
    if (!grad.defined()) return std::nullopt;
    const int64_t dim = Int("dim");
    if (Is("flip")) return grad.flip(Ints("dims"));
    if (Is("constant_pad_nd")) {
      std::vector<int64_t> pad = Ints("pad");
      for (int64_t& each : pad) each = -each;
      return at::constant_pad_nd(grad, pad);
    }
    if (Is("gather")) return Zeros().scatter_add(dim, T("index"), grad);
    if (Is("index_select")) return Picked([&](const Tensor& x) { return x.index_select(dim, T("index")); });
    if (Is("masked_select")) return Picked([&](const Tensor& x) { return x.masked_select(T("mask")); });
    if (Is("repeat")) return Picked([&](const Tensor& x) { return x.repeat(Ints("repeats")); });
    if (Is("stack")) return grad.select(dim, input_.position);
    if (Is("cat")) {
      if (common::product(input_.meta.dims) == 0) return Zeros();
      const int along = static_cast<int>(dim < 0 ? dim + grad.dim() : dim);
      int64_t start = 0;
      for (size_t i = 0; i < input_.position; ++i) {
        if (const auto& dims = step_.tensors[i].meta.dims; dims.size() == grad.dim()) start += dims[along];
      }
      return grad.narrow(along, start, input_.meta.dims[along]);
    }
    if (Is("scatter_add", "index_add") && For("self")) return grad;
    if (Is("index_add")) return grad.index_select(dim, T("index")).mul(Number("alpha"));
    if (Is("scatter", "scatter_add") && Constant("reduce").text.empty())
      return For("self") ? grad.scatter(dim, T("index"), 0) : grad.gather(dim, T("index"));
    if (!Is("index", "index_put")) return std::nullopt;
    c10::List<std::optional<Tensor>> indices;
    for (size_t i = 0; Find("indices", i); ++i) indices.push_back(Find("indices", i)->memory ? Found(T("indices", i)) : Found());
    if (Is("index")) return Picked([&](const Tensor& x) { return at::index(x, indices); });
    if (!For("self")) return at::index(grad, indices);
    if (Int("accumulate")) return grad;
    const Tensor numbers = at::arange(grad.numel(), grad.options().dtype(at::kLong)).reshape(grad.sizes());
    return grad.reshape({-1}).scatter(0, at::index(numbers, indices).reshape({-1}), 0).reshape(grad.sizes());
  }

  const _PD_OpStep& step_;
  const Kept& input_;
  const std::vector<Tensor>& grads_;
  const Tensor& grad;
};

// Lets every library of this process differentiate ops. It returns true.
inline bool _PD_LoadDerivatives() {
  _PD_OpStep::Loaded() = _PD_Derivative::Of;
  return true;
}

}  // namespace compat

namespace at {

inline void Tensor::backward(const Tensor& gradient, std::optional<bool> retain_graph, bool create_graph) const {
  compat::_PD_LoadDerivatives();
  compat::_PD_Backward(*this, gradient, retain_graph.value_or(false), create_graph);
}

}  // namespace at
