#include <c10/core/DefaultDtype.h>
#include <c10/core/ScalarTypeToTypeMeta.h>

CASE(Members) {
  for (const auto type : {at::kBool, at::kByte, at::kChar, at::kShort, at::kInt, at::kLong, at::kHalf, at::kBFloat16, at::kFloat, at::kDouble, at::kComplexFloat}) {
    caffe2::TypeMeta meta = Seq({1}, type).dtype();
    SHOW(meta.toScalarType());
    SHOW(meta.itemsize());
    SHOW(meta.Match<float>());
    SHOW(meta.isScalarType(at::kInt));
  }
}

CASE(Names) {
  std::ostringstream out;
  out << Seq({1}).dtype() << ' ' << Seq({1}, at::kHalf).dtype().name();
  SHOW(out.str());
}

CASE(Compares) {
  const auto x = Seq({2}), y = Seq({2}, at::kInt);
  SHOW(x.dtype() == at::kFloat);
  SHOW(at::kFloat != y.dtype());
  SHOW(x.dtype() == y.dtype());
  SHOW(x.dtype() == caffe2::TypeMeta::Make<float>());
  SHOW(c10::typeMetaToScalarType(y.options().dtype()));
  SHOW(c10::scalarTypeToTypeMeta(at::kInt) == y.dtype());
}

CASE(GoesIntoOps) {
  const auto x = Seq({2}), y = Seq({2}, at::kInt);
  SHOW(x.to(y.dtype()));
  SHOW(x.to(y.device(), y.dtype()));
  SHOW(at::zeros({2}, y.dtype()));
  SHOW(at::ones({2}, at::dtype(y.dtype())));
  SHOW(at::ones({2}, x.options().dtype(y.dtype())));
}

CASE(Default) {
  const auto before = c10::get_default_dtype();
  c10::set_default_dtype(caffe2::TypeMeta::Make<double>());
  SHOW(c10::get_default_dtype_as_scalartype());
  SHOW(c10::typeMetaToScalarType(c10::get_default_complex_dtype()));
  SHOW(at::ones({1}));
  SHOW(at::full({1}, c10::complex<double>(0.1, 1)));
  c10::set_default_dtype(before);
  SHOW(at::ones({1}));
}
