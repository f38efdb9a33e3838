#include <torch/custom_class.h>
#include <torch/types.h>

using Counts = c10::Dict<std::string, int64_t>;

struct Counter : torch::CustomClassHolder {
  explicit Counter(int64_t start) : total(start) {}
  int64_t Add(std::vector<int64_t> steps) {
    for (const int64_t step : steps) total += step;
    return total;
  }
  int64_t total;
};

TORCH_LIBRARY(from_python, m) {
  m.def("text(int a, float b=1, int[2] c=3, *, str d='x, (y)', bool? e=None) -> str",
        [](int64_t a, double b, at::IntArrayRef c, std::string d, std::optional<bool> e) { return c10::str(a, b, c, d, e); });
  m.def("kind(int x) -> str", [](int64_t) { return std::string("int"); });
  m.def("kind.list(Tensor[] x) -> str", [](at::TensorList) { return std::string("tensors"); });
  m.def("count", [](Counts counts, std::tuple<std::string, int64_t> more) {
    counts.insert(std::get<0>(more), std::get<1>(more));
    return std::make_tuple(counts, at::Tensor());
  });
  m.def("fail", [](int64_t index) { TORCH_CHECK_INDEX(index < 0, "bad index"); });
  m.class_<Counter>("Counter")
      .def(torch::init<int64_t>())
      .def("add", &Counter::Add)
      .def("total", [](const c10::intrusive_ptr<Counter>& self) { return self->total; });
}
