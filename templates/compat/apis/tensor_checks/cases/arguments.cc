#include <ATen/TensorUtils.h>

CASE(OneTensor) {
  const at::Tensor x = Seq({2, 3}), none;
  const at::TensorArg arg{x, "x", 1}, none_arg{none, "none", 2};
  at::CheckedFrom c = "kernel";
  TRY(at::checkDim(c, arg, 2));
  TRY(at::checkDim(c, x, "x", 1, 3));
  TRY(at::checkDimRange(c, arg, 2, 3));
  TRY(at::checkDimRange(c, arg, 0, 2));
  TRY(at::checkSize(c, arg, {2, 3}));
  TRY(at::checkSize(c, arg, {3, 2}));
  TRY(at::checkSize(c, arg, -1, 3));
  TRY(at::checkSize(c, arg, 2, 3));
  TRY(at::checkNumel(c, arg, 6));
  TRY(at::checkNumel(c, arg, 5));
  TRY(at::checkScalarType(c, arg, at::kFloat));
  TRY(at::checkScalarTypes(c, arg, {at::kInt, at::kLong}));
  TRY(at::checkAllContiguous(c, {arg, none_arg}));
  TRY(at::checkAllDefined(c, {arg, none_arg}));
  TRY(at::checkDeviceType(c, {x, none}, at::kCPU));
  TRY(at::checkDeviceType(c, {x}, at::kCUDA));
  TRY(at::check_dim_size(x, 2, 1, 3));
  TRY(at::check_dim_size(x, 2, 0, 3));
  SHOW(Says("argument #1 'x'", [&] { at::checkDim(c, arg, 1); }));
  SHOW(Says("while checking arguments for kernel", [&] { at::checkDim(c, arg, 1); }));
}

CASE(SeveralTensors) {
  const at::Tensor a = Seq({2, 3}), b = Seq({6}), i = Seq({2, 3}, at::kInt), none;
  const at::TensorArg x{a, "a", 1}, y{b, "b", 2}, z{i, "i", 3}, no{none, "none", 4};
  TRY(at::checkAllSameType("f", {no, x, y}));
  TRY(at::checkAllSameType("f", {x, y, z}));
  TRY(at::checkAllSameSize("f", {x, z}));
  TRY(at::checkAllSameSize("f", {x, y}));
  TRY(at::checkAllSameNumel("f", {x, y, z}));
  TRY(at::checkAllSameGPU("f", {x, y}));
  TRY(at::checkSameDim("f", x, y));
  TRY(at::checkSameDim("f", x, z));
}

CASE(GeometryOutlivesItsTensor) {
  const at::TensorGeometry geometry(Seq({2, 3}));
  SHOW(geometry.sizes().vec());
  SHOW(geometry.strides().vec());
  SHOW(geometry.stride(-2));
  SHOW(geometry.is_contiguous());
}
