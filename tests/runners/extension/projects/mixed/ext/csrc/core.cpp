#include <torch/extension.h>

// Nothing uses this header without CUDA, so the file is still a CPU source.
#include <c10/cuda/CUDAGuard.h>

#ifdef WITH_CUDA
#include <cuda.h>
#endif

torch::Tensor cube_on_gpu(const torch::Tensor& x);

struct Cube : torch::autograd::Function<Cube> {
  static torch::Tensor forward(torch::autograd::AutogradContext* ctx, const torch::Tensor& x) {
    ctx->save_for_backward({x});
    return x.is_cuda() ? cube_on_gpu(x) : x * x * x;
  }

  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* ctx,
                                                 torch::autograd::variable_list grads) {
    const auto x = ctx->get_saved_variables()[0];
    return {grads[0] * x * x * 3};
  }
};

struct Total {
  explicit Total(double start) : sum(start) {}
  void add(const torch::Tensor& x) { sum += x.sum().item<double>(); }
  double sum;
};

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("cube", [](const torch::Tensor& x) { return Cube::apply(x); }, py::arg("x"));
  m.def("call", [](const py::function& f) { return f(); });
  py::class_<Total>(m, "Total")
      .def(py::init<double>())
      .def("add", &Total::add)
      .def_readwrite("sum", &Total::sum);
}
