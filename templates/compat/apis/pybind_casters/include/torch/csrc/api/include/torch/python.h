// @replace file
// #The file has been adapted from pytorch project
// #Licensed under  BSD-style license -
// https://github.com/pytorch/pytorch/blob/main/LICENSE

#pragma once

#include <ATen/Device.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty_strided.h>
#include <c10/util/Exception.h>
#include <torch/types.h>
#include <utils/scalar_type_conversion.h>

#if !defined(PADDLE_ON_INFERENCE) && !defined(PADDLE_NO_PYTHON)
// Python bindings for the C++ frontend (includes Python.h)
#include <torch/csrc/utils/pybind.h>

namespace torch::python::detail {

inline Dtype py_object_to_dtype(py::object object) { return object.cast<Dtype>(); }

inline Device py_object_to_device(py::object object) { return object.cast<Device>(); }

inline PyObject* getTHPDtype(c10::ScalarType dtype) {
  return paddle::pybind::ToPyObject(compat::_PD_AtenScalarTypeToPhiDataType(dtype));
}

}  // namespace torch::python::detail

namespace torch {
using torch::python::detail::getTHPDtype;
}  // namespace torch
#endif
