// Whether every spelling gives the tensor's memory.
template <typename T>
bool Agree() {
  static T memory[2];
  const at::Tensor x = at::from_blob(memory, {2}, c10::CppTypeToScalarType<T>::value);
  const T* const all[] = {x.data_ptr<T>(), x.mutable_data_ptr<T>(), x.const_data_ptr<T>(), x.const_data_ptr<const T>()};
  return std::count(all, all + 4, memory) == 4 && x.const_data_ptr() == memory && x.mutable_data_ptr() == memory;
}

CASE(EveryDtype) {
  SHOW(Agree<bool>());
  SHOW(Agree<uint8_t>());
  SHOW(Agree<int8_t>());
  SHOW(Agree<int16_t>());
  SHOW(Agree<int>());
  SHOW(Agree<int64_t>());
  SHOW(Agree<uint16_t>());
  SHOW(Agree<uint32_t>());
  SHOW(Agree<at::Half>());
  SHOW(Agree<at::BFloat16>());
  SHOW(Agree<float>());
  SHOW(Agree<double>());
  SHOW(Agree<c10::complex<float>>());
  SHOW(Agree<c10::Float8_e4m3fn>());
}

CASE(WritesThrough) {
  const auto x = Seq({3});
  x.mutable_data_ptr<float>()[1] = 7;
  SHOW(x);
  SHOW(x.const_data_ptr<float>()[2]);
  SHOW(x.data<float>()[1]);
}

CASE(ChecksTheDtype) {
  const auto x = Seq({3});
  TRY(x.const_data_ptr<int>());
  TRY(x.mutable_data_ptr<at::Half>());
}

CASE(NoElements) { SHOW(Seq({0}).data_ptr() == nullptr); }

CASE(Undefined) { TRY(at::Tensor().const_data_ptr<float>()); }
