#pragma once

#include <ATen/TensorGeometry.h>
#include <ATen/Utils.h>
#include <ATen/core/Tensor.h>
#include <c10/util/Exception.h>

#include <algorithm>
#include <ostream>
#include <utility>

namespace at {

// The name of the function whose arguments are checked.
using CheckedFrom = const char*;

struct TensorArg {
  const Tensor& tensor;
  const char* name;
  int pos;  // From 1. The result or `self` has 0.

  TensorArg(const Tensor& tensor, const char* name, int pos)
      : tensor(tensor), name(name), pos(pos) {}
  TensorArg(Tensor&& tensor, const char* name, int pos) = delete;
  const Tensor* operator->() const { return &tensor; }
  const Tensor& operator*() const { return tensor; }
};

struct TensorGeometryArg {
  TensorGeometry tensor;
  const char* name;
  int pos;

  TensorGeometryArg(TensorArg arg)  // NOLINT
      : tensor(arg.tensor), name(arg.name), pos(arg.pos) {}
  TensorGeometryArg(TensorGeometry tensor, const char* name, int pos)
      : tensor(std::move(tensor)), name(name), pos(pos) {}
  const TensorGeometry* operator->() const { return &tensor; }
  const TensorGeometry& operator*() const { return tensor; }
};

inline std::ostream& operator<<(std::ostream& out, const TensorGeometryArg& t) {
  if (t.pos > 0) out << "argument #" << t.pos << " ";
  return out << "'" << t.name << "'";
}

// Every message names the argument `t` and the function `c`.
#define _PD_CHECK_ARGUMENT(condition, t, ...)                              \
  TORCH_CHECK(condition, "Expected tensor for argument #", t.pos, " '", t.name, \
              "' to ", __VA_ARGS__, " (while checking arguments for ", c, ")")

inline void checkDefined(CheckedFrom c, const TensorArg& t) {
  _PD_CHECK_ARGUMENT(t->defined(), t, "be defined");
}

inline void checkContiguous(CheckedFrom c, const TensorGeometryArg& t) {
  _PD_CHECK_ARGUMENT(t->is_contiguous(), t, "be contiguous");
}

inline void checkDim(CheckedFrom c, const TensorGeometryArg& t, int64_t dim) {
  _PD_CHECK_ARGUMENT(t->dim() == dim, t, "have ", dim, " dims, not ", t->dim());
}

inline void checkDim(CheckedFrom c, const Tensor& tensor, const char* name, int pos, int64_t dim) {
  checkDim(c, TensorArg(tensor, name, pos), dim);
}

// `dim_end` is not in the range.
inline void checkDimRange(CheckedFrom c, const TensorGeometryArg& t, int64_t dim_start, int64_t dim_end) {
  _PD_CHECK_ARGUMENT(dim_start <= t->dim() && t->dim() < dim_end, t,
                     "have ", dim_start, " to ", dim_end - 1, " dims, not ", t->dim());
}

inline void checkSize(CheckedFrom c, const TensorGeometryArg& t, IntArrayRef sizes) {
  _PD_CHECK_ARGUMENT(t->sizes().equals(sizes), t, "have size ", sizes, ", not ", t->sizes());
}

inline void checkSize(CheckedFrom c, const TensorGeometryArg& t, int64_t dim, int64_t size) {
  _PD_CHECK_ARGUMENT(-t->dim() <= dim && dim < t->dim() && t->size(dim) == size, t,
                     "have size ", size, " at dimension ", dim, ", but its sizes are ", t->sizes());
}

inline void checkNumel(CheckedFrom c, const TensorGeometryArg& t, int64_t numel) {
  _PD_CHECK_ARGUMENT(t->numel() == numel, t, "have ", numel, " elements, not ", t->numel());
}

inline void checkScalarTypes(CheckedFrom c, const TensorArg& t, at::ArrayRef<ScalarType> l) {
  _PD_CHECK_ARGUMENT(std::count(l.begin(), l.end(), t->scalar_type()) > 0, t,
                     "have scalar type ", c10::Join(" or ", l), ", not ", t->scalar_type());
}

inline void checkScalarType(CheckedFrom c, const TensorArg& t, ScalarType s) {
  checkScalarTypes(c, t, s);
}

inline void checkSameDim(CheckedFrom c, const TensorGeometryArg& t1, const TensorGeometryArg& t2) {
  _PD_CHECK_ARGUMENT(t1->dim() == t2->dim(), t1, "have as many dims as ", t2);
}

inline void checkSameSize(CheckedFrom c, const TensorArg& t1, const TensorArg& t2) {
  _PD_CHECK_ARGUMENT(t1->sizes().equals(t2->sizes()), t1, "have the same size as '", t2.name, "'");
}

inline void checkSameNumel(CheckedFrom c, const TensorArg& t1, const TensorArg& t2) {
  _PD_CHECK_ARGUMENT(t1->numel() == t2->numel(), t1, "have as many elements as '", t2.name, "'");
}

inline void checkSameType(CheckedFrom c, const TensorArg& t1, const TensorArg& t2) {
  _PD_CHECK_ARGUMENT(t1->scalar_type() == t2->scalar_type() && t1->is_cpu() == t2->is_cpu(), t1,
                     "have the same type as '", t2.name, "'");
}

inline void checkSameGPU(CheckedFrom c, const TensorArg& t1, const TensorArg& t2) {
  _PD_CHECK_ARGUMENT(!t1->is_cpu() && t1->device() == t2->device(), t1,
                     "be on the same GPU as '", t2.name, "'");
}

#undef _PD_CHECK_ARGUMENT

inline void checkAllDefined(CheckedFrom c, at::ArrayRef<TensorArg> ts) {
  for (const TensorArg& t : ts) checkDefined(c, t);
}

inline void checkAllContiguous(CheckedFrom c, at::ArrayRef<TensorArg> ts) {
  for (const TensorArg& t : ts) {
    if (t->defined()) checkContiguous(c, t);
  }
}

// Compares each defined tensor with the first one.
#define _PD_CHECK_ALL(name, check)                                \
  inline void name(CheckedFrom c, ArrayRef<TensorArg> tensors) {  \
    const TensorArg* first = nullptr;                             \
    for (const TensorArg& t : tensors) {                          \
      if (t->defined() && first) check(c, *first, t);             \
      if (t->defined() && !first) first = &t;                     \
    }                                                             \
  }
_PD_CHECK_ALL(checkAllSameSize, checkSameSize)
_PD_CHECK_ALL(checkAllSameNumel, checkSameNumel)
_PD_CHECK_ALL(checkAllSameType, checkSameType)
_PD_CHECK_ALL(checkAllSameGPU, checkSameGPU)
#undef _PD_CHECK_ALL

inline void checkDeviceType(CheckedFrom c, at::ArrayRef<Tensor> tensors, at::DeviceType device_type) {
  for (const Tensor& t : tensors) {
    TORCH_CHECK(!t.defined() || t.device().type() == device_type,
                "Expected a tensor on another kind of device than ", t.device(),
                " (while checking arguments for ", c, ")");
  }
}

inline void check_dim_size(const Tensor& tensor, int64_t dim, int64_t dim_size, int64_t size) {
  TORCH_CHECK(tensor.dim() == dim && tensor.size(dim_size) == size,
              "Expected a tensor of ", dim, " dims with size ", size, " at dimension ", dim_size,
              ", but its sizes are ", tensor.sizes());
}

}  // namespace at
