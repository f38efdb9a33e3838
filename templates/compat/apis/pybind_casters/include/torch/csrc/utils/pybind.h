#pragma once

#include <ATen/core/Tensor.h>
#include <c10/util/Exception.h>
#include <utils/autograd_aliases.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "paddle/utils/pybind.h"

namespace paddle::pybind {
C10_API bool PyObject_CheckDataType(PyObject* obj);
}  // namespace paddle::pybind

namespace pybind11::detail {

// On a GPU, paddle/utils/pybind.h has this caster.
#if !defined(PADDLE_WITH_CUDA) && !defined(PADDLE_WITH_HIP)
template <>
struct type_caster<at::Tensor> {
  PYBIND11_TYPE_CASTER(at::Tensor, const_name("torch.Tensor"));

  bool load(handle source, bool) {
    if (!paddle::pybind::PyCheckTensor(source.ptr())) return false;
    value = paddle::pybind::CastPyArg2Tensor(source.ptr(), 0);
    argument_ = std::make_shared<Argument>();
    argument_->tensor = value;
    return true;
  }

  static handle cast(const at::Tensor& tensor, return_value_policy, handle) {
    if (!tensor.defined()) return none().release();
    compat::_PD_Aliases::OfThread().Update(tensor);
    return paddle::pybind::ToPyObject(compat::_PD_Inner(tensor));
  }

 private:
  // When the call ends, Python's tensor gets the history of what was written to it.
  struct Argument : compat::_PD_Aliases::Call {
    ~Argument() { compat::_PD_Aliases::OfThread().Update(tensor); }
    at::Tensor tensor;
  };
  std::shared_ptr<Argument> argument_;
};
#endif

template <>
struct type_caster<at::ScalarType> {
  PYBIND11_TYPE_CASTER(at::ScalarType, const_name("torch.dtype"));

  bool load(handle source, bool) {
    if (!paddle::pybind::PyObject_CheckDataType(source.ptr())) return false;
    const auto type = static_cast<phi::DataType>(source.attr("value").cast<int>());
    value = compat::_PD_PhiDataTypeToAtenScalarType(type);
    return true;
  }

  static handle cast(at::ScalarType type, return_value_policy, handle) {
    return paddle::pybind::ToPyObject(compat::_PD_AtenScalarTypeToPhiDataType(type));
  }
};

template <>
struct type_caster<at::Device> {
  type_caster() : value(at::kCPU) {}
  PYBIND11_TYPE_CASTER(at::Device, const_name("torch.device"));

  // Paddle's devices are strings, and its places print as "Place(gpu:0)".
  bool load(handle source, bool) {
    const bool is_place = hasattr(source, "is_cpu_place");
    if (!is_place && !isinstance<str>(source)) return false;
    std::string text = str(source);
    if (is_place) text = text.substr(6, text.size() - 7);
    value = at::Device(text.rfind("gpu", 0) == 0 ? "cuda" + text.substr(3) : text);
    return true;
  }

  static handle cast(const at::Device& device, return_value_policy, handle) {
    return module_::import("paddle.device").attr("Device")(device.str()).release();
  }
};

template <>
struct type_caster<at::Scalar> {
  PYBIND11_TYPE_CASTER(at::Scalar, const_name("Number"));

  // As in PyTorch, only a result can be a Scalar.
  bool load(handle, bool) { return false; }

  static handle cast(const at::Scalar& number, return_value_policy, handle) {
    if (number.isBoolean()) return pybind11::bool_(number.toBool()).release();
    if (number.isIntegral(/*includeBool=*/false)) return pybind11::int_(number.toLong()).release();
    return pybind11::float_(number.toDouble()).release();
  }
};

template <>
struct type_caster<at::IntArrayRef> {
  PYBIND11_TYPE_CASTER(at::IntArrayRef, const_name("tuple[int, ...]"));

  bool load(handle source, bool convert) {
    if (!items_.load(source, convert)) return false;
    value = static_cast<std::vector<int64_t>&>(items_);
    return true;
  }

  static handle cast(at::IntArrayRef items, return_value_policy, handle) {
    return tuple(pybind11::cast(items.vec())).release();
  }

 private:
  make_caster<std::vector<int64_t>> items_;
};

// The list of the inner caster is gone before the call.
template <>
struct type_caster<std::optional<at::IntArrayRef>> {
  PYBIND11_TYPE_CASTER(std::optional<at::IntArrayRef>, const_name("Optional[tuple[int, ...]]"));

  bool load(handle source, bool convert) {
    if (source.is_none()) return true;
    if (!items_.load(source, convert)) return false;
    value = static_cast<at::IntArrayRef&>(items_);
    return true;
  }

  static handle cast(const std::optional<at::IntArrayRef>& items, return_value_policy policy, handle parent) {
    return items ? make_caster<at::IntArrayRef>::cast(*items, policy, parent) : none().release();
  }

 private:
  make_caster<at::IntArrayRef> items_;
};

}  // namespace pybind11::detail

namespace torch {

template <typename Func>
Func wrap_pybind_function(Func f) { return f; }

namespace detail {

// Once for each module, as it is loaded. Without it, Python would get the
// exception that Paddle gives for a failed PD_CHECK.
C10_HIDDEN inline const bool _PD_translates_errors = [] {
  if (!Py_IsInitialized()) return false;
  const py::gil_scoped_acquire gil;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const c10::Error& error) {
      PyErr_SetString(py::module_::import("builtins").attr(error._PD_PythonName()).ptr(), error.what_without_backtrace());
    }
  });
  return true;
}();

}  // namespace detail
}  // namespace torch
