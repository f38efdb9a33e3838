#include <ATen/core/ivalue.h>

CASE(HoldsOneValue) {
  c10::IValue value;
  SHOW(value.isNone());
  value = int64_t{3};
  SHOW(value.toInt());
  SHOW(value.isDouble());
  SHOW(value.toTensor());
  value = 0.5f;
  SHOW(value.toDouble());
  SHOW(value.toScalar().toDouble());
  value = true;
  SHOW(value.toBool());
  value = "text";
  SHOW(value.toStringRef());
  value = Seq({2});
  SHOW(value.toTensor());
  value = at::Scalar(4);
  SHOW(value.isInt());
  value = at::kDouble;
  SHOW(value.toScalarType());
  value = at::Device(at::kCPU);
  SHOW(value.isDevice());
  SHOW(value.toDevice().is_cpu());
}

CASE(HoldsOptionals) {
  SHOW(c10::IValue(std::nullopt).toOptional<int64_t>());
  SHOW(c10::IValue(std::optional<int64_t>(2)).toOptional<int64_t>());
  SHOW(c10::IValue(std::optional<at::Tensor>()).isNone());
}

CASE(HoldsLists) {
  const c10::IValue sizes = Seq({2, 3}).sizes().vec();
  SHOW(sizes.isList());
  SHOW(sizes.toIntVector());
  SHOW(sizes.toIntList().get(1));
  SHOW(sizes.toList()[0].get().toInt());
  SHOW(sizes.toListRef()[1].toInt());
  SHOW(sizes.toDoubleVector());
  SHOW(c10::IValue(c10::List<double>({1.5})).to<std::vector<double>>());
  SHOW(c10::IValue(std::vector<at::Tensor>{Seq({1}), Seq({2})}).toTensorVector());
  SHOW(c10::IValue(std::make_tuple(int64_t{1}, 2.5)).toTuple()->elements()[1].toDouble());
}

CASE(HoldsADict) {
  using Counts = c10::Dict<std::string, int64_t>;
  Counts counts;
  counts.insert("a", 7);
  const c10::IValue value = counts;
  SHOW(value.isGenericDict());
  SHOW(value.isDevice());
  SHOW(value.to<Counts>().at("a"));
}
