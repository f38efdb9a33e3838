// Its `int_` and `float_` must not hide the classes that the casters use.
#include <pybind11/operators.h>
#include <torch/extension.h>

struct Square : torch::autograd::Function<Square> {
  static at::Tensor forward(torch::autograd::AutogradContext* ctx, at::Tensor x) {
    ctx->save_for_backward({x});
    return x.mul(x);
  }
  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* ctx, torch::autograd::variable_list grads) {
    return {grads[0].mul(ctx->get_saved_variables()[0]).mul(2)};
  }
};

template <typename T>
T Same(T value) { return value; }

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("tensor", Same<at::Tensor>);
  m.def("tensors", Same<std::vector<at::Tensor>>);
  m.def("optional", Same<std::optional<at::Tensor>>, py::arg("x") = py::none());
  m.def("dtype", Same<at::ScalarType>);
  m.def("device", Same<at::Device>);
  m.def("sizes", Same<at::IntArrayRef>);
  m.def("grow", [](at::Tensor& x, double step) { x.add_(step); });
  m.def("scalars", [] { return std::vector<at::Scalar>{true, 2, 0.5}; });
  m.def("undefined", [] { return at::Tensor(); });
  m.def("square", [](const at::Tensor& x) { return Square::apply(x); }, py::call_guard<py::gil_scoped_release>());
  m.def("grad_mode", at::GradMode::is_enabled);
  m.def("fail", [](int kind) {
    TORCH_CHECK(kind != 0, "plain");
    TORCH_CHECK_INDEX(kind != 1, "index");
    TORCH_CHECK_VALUE(kind != 2, "value");
    TORCH_CHECK_TYPE(kind != 3, "type");
    TORCH_CHECK_NOT_IMPLEMENTED(kind != 4, "later");
  });
}
