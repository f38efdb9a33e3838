#include <torch/extension.h>

CASE(TensorsHaveACasterOfTheirOwn) {
  SHOW(std::string(pybind11::detail::make_caster<at::Tensor>::name.text));
  SHOW(std::string(pybind11::detail::make_caster<at::ScalarType>::name.text));
  SHOW(std::string(pybind11::detail::make_caster<at::Device>::name.text));
}
