#include <unordered_set>

CASE(OfATensor) {
  const at::Device device = Seq({2}).device();
  SHOW(device.is_cpu());
  SHOW(device.is_cuda());
  SHOW(device.has_index());
  SHOW(+device.index());
  SHOW(device.type() == at::kCPU);
  SHOW(device.str());
}

CASE(Compares) {
  const at::Device device = Seq({2}).device();
  SHOW(device == at::kCPU);
  SHOW(device != at::Device("cpu"));
  SHOW(device != at::kCUDA);
  SHOW(device == at::ones({1}).device());
  SHOW(at::Device(at::kCUDA) == at::Device(at::kCUDA, 0));
  SHOW(at::Device("cuda:1") == at::Device(at::DeviceType::CUDA, 1));
}

CASE(FromText) {
  for (const char* text : {"cpu", "cpu:0", "cuda", "cuda:12", "xpu:1", "", "gpu", "CPU", "cuda:", "cuda:-1", "cuda:01", "cuda:1x", "cuda: 1"}) SHOW(at::Device(text).str());
}

CASE(ToText) {
  std::ostringstream out;
  out << at::Device(at::kCUDA, 1) << ' ' << at::kCUDA << ' ' << at::Device(at::kCPU);
  SHOW(out.str());
  SHOW(c10::DeviceTypeName(at::kCUDA));
  SHOW(DeviceTypeName(Seq({1}).device().type(), /*lower_case=*/true));
}

CASE(Index) {
  at::Device device(at::kCUDA);
  SHOW(device.has_index());
  device.set_index(3);
  SHOW(+device.index());
}

CASE(Kinds) {
  SHOW(at::Device(at::kXPU).is_xpu());
  SHOW(at::Device(at::kPrivateUse1).is_privateuseone());
  SHOW(at::Device(at::kCPU).is_meta());
  SHOW(static_cast<int>(at::kCUDA));
  SHOW(c10::isValidDeviceType(at::kCPU));
}

CASE(IsAKey) {
  const std::unordered_set<at::Device> seen = {at::Device("cpu"), Seq({1}).device(), at::Device("cuda:0")};
  SHOW(seen.size());
}

CASE(MakesTensors) {
  SHOW(at::ones({2}, at::device(at::Device("cpu"))));
  SHOW(at::ones({2}, at::device(at::Device(at::kCPU, 0))).device().str());
  TRY(at::ones({2}, at::device(at::kIPU)));
}
