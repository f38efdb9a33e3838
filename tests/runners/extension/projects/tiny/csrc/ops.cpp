#include <ATen/ATen.h>
#include <torch/library.h>

#include <cstdlib>

#if __has_include(<paddle/common/macros.h>)
constexpr bool kOnPaddle = true;
#else
constexpr bool kOnPaddle = false;
#endif

namespace {

at::Tensor scale(const at::Tensor& x, double factor) {
  TORCH_CHECK(x.dim() == 1, "x must have one dim");
  at::Tensor result = at::empty_like(x);
  AT_DISPATCH_FLOATING_TYPES(x.scalar_type(), "scale", [&] {
    const auto from = x.accessor<scalar_t, 1>();
    auto to = result.accessor<scalar_t, 1>();
    for (int64_t i = 0; i < x.size(0); ++i) to[i] = from[i] * factor;
  });
  return result;
}

void subtract_out(const at::Tensor& a, const at::Tensor& b, at::Tensor out) { out.copy_(a - b); }

at::Tensor last_row(const at::Tensor& x) { return x[-1]; }

at::Tensor noise(const at::Tensor& x) { return at::rand({x.size(0)}); }

at::Tensor half_set(const at::Tensor& x) {
  at::Tensor result = at::empty({2}, at::kLong);
  result.data_ptr<int64_t>()[0] = x.numel();
  if (kOnPaddle) result.data_ptr<int64_t>()[1] = 7;
  return result;
}

// Each of these behaves differently on Paddle.

at::Tensor wrong_values(const at::Tensor& x, double factor) {
  return scale(x, kOnPaddle ? factor * 1.001 : factor);
}

at::Tensor wrong_dtype(const at::Tensor& x) { return x.to(kOnPaddle ? at::kDouble : at::kInt); }

at::Tensor wrong_view(const at::Tensor& x) { return kOnPaddle ? x[0].clone() : x[0]; }

void wrong_write(at::Tensor x) {
  if (!kOnPaddle) x.fill_(5);
}

at::Tensor wrong_check(const at::Tensor& x) {
  TORCH_CHECK(kOnPaddle, "only torch throws");
  return x.clone();
}

at::Tensor wrong_noise(const at::Tensor& x) { return scale(noise(x), kOnPaddle ? 0.5 : 1); }

at::Tensor wrong_crash(const at::Tensor& x) {
  if (kOnPaddle) std::abort();
  return x.clone();
}

at::Tensor refusal(const at::Tensor& x) {
  TORCH_CHECK(!kOnPaddle, "only Paddle throws");
  return x.clone();
}

}  // namespace

TORCH_LIBRARY(tiny, m) {
  m.def("scale(Tensor x, float factor=2.0) -> Tensor");
  m.def("wrong_gradient(Tensor x, float factor) -> Tensor");
  m.def("subtract_out(Tensor a, Tensor b, Tensor(a!) out) -> ()", subtract_out);
  m.def("last_row", last_row);
  m.def("noise", noise);
  m.def("half_set", half_set);
  m.def("wrong_values", wrong_values);
  m.def("wrong_dtype", wrong_dtype);
  m.def("wrong_view", wrong_view);
  m.def("wrong_write", wrong_write);
  m.def("wrong_check", wrong_check);
  m.def("wrong_noise", wrong_noise);
  m.def("wrong_crash", wrong_crash);
  m.def("refusal", refusal);
}

TORCH_LIBRARY_IMPL(tiny, CPU, m) {
  m.impl("scale", scale);
  m.impl("wrong_gradient", scale);
}
