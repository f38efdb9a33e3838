template <typename T>
std::string Text(const T& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

CASE(FromADevice) {
  SHOW(at::ones({2}, at::kCPU));
  SHOW(at::ones({2}, Seq({1}).device()));
  SHOW(at::TensorOptions(at::kCUDA, 1).device().str());
  SHOW(at::TensorOptions("cuda:2").device().str());
  SHOW(at::TensorOptions().device(at::kCUDA, 3).device().str());
  SHOW(at::TensorOptions().device("cpu").has_device());
}

CASE(FromALayout) { SHOW(at::ones({2}, at::kStrided)); }

CASE(DtypeOfAType) {
  SHOW(at::ones({1}, at::TensorOptions().dtype<int64_t>()));
  SHOW(at::ones({1}, at::dtype<double>()));
}

CASE(Merges) {
  const auto first = at::dtype(at::kInt).device(at::kCPU);
  const auto second = at::dtype(at::kDouble).layout(at::kSparse).requires_grad(true).pinned_memory(true).memory_format(at::MemoryFormat::ChannelsLast);
  SHOW(Text(first.merge_in(second)));
  SHOW(Text(second.merge_in(first)));
}

CASE(SameType) {
  SHOW(Seq({1}).options().type_equal(at::TensorOptions()));
  SHOW(Seq({1}).options().type_equal(at::dtype(at::kInt)));
}

CASE(Prints) {
  SHOW(Text(at::TensorOptions()));
  SHOW(Text(at::MemoryFormat::Preserve));
}
