#if BASE_HAS("c10/core/DeviceType.h", "using DeviceType = phi::AllocationType")
// @replace file
#pragma once

#include <c10/core/DeviceType.h>
#include <c10/util/Exception.h>

#ifdef PADDLE_WITH_CUDA
#include <cuda_runtime.h>
using gpuStream_t = cudaStream_t;
#endif

#ifdef PADDLE_WITH_HIP
#include <hip/hip_runtime.h>
using gpuStream_t = hipStream_t;
#endif

#include <functional>
#include <ostream>
#include <string>

#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP)
#include "paddle/phi/core/platform/device/gpu/gpu_info.h"
#include "paddle/phi/core/platform/device_event_base.h"
#endif

namespace c10 {

using DeviceIndex = int8_t;

// An index of -1 means the current device. A CPU tensor's device has no other.
struct Device final {
  using Type = DeviceType;

  Device(phi::Place place) : inner_(place) {  // NOLINT
    if (is_cpu()) inner_.device = -1;
  }
  Device(phi::AllocationType type, DeviceIndex index = 0)  // NOLINT
      : Device(phi::Place(type, index)) {}
  Device(DeviceType type, DeviceIndex index = -1)  // NOLINT
      : inner_(DeviceTypeToPhi(type), index) {}
  // Takes a type and perhaps an index, as in "cpu" or "cuda:1".
  Device(const std::string& text) : Device(Parse(text)) {}  // NOLINT

  DeviceType type() const noexcept { return PhiToDeviceType(inner_.GetType()); }
  DeviceIndex index() const noexcept { return inner_.GetDeviceId(); }
  bool has_index() const noexcept { return index() != -1; }
  void set_index(DeviceIndex index) { inner_.device = index; }

  bool is_cpu() const noexcept { return type() == kCPU; }
  bool is_cuda() const noexcept { return type() == kCUDA; }
  bool is_hip() const noexcept { return type() == kHIP; }
  bool is_ipu() const noexcept { return type() == kIPU; }
  bool is_meta() const noexcept { return type() == kMeta; }
  bool is_mps() const noexcept { return type() == kMPS; }
  bool is_privateuseone() const noexcept { return type() == kPrivateUse1; }
  bool is_xla() const noexcept { return type() == kXLA; }
  bool is_xpu() const noexcept { return type() == kXPU; }

  std::string str() const {
    const std::string name = DeviceTypeName(type(), /*lower_case=*/true);
    return has_index() ? name + ':' + std::to_string(index()) : name;
  }

  bool operator==(const Device& other) const noexcept {
    return type() == other.type() && index() == other.index();
  }
  bool operator!=(const Device& other) const noexcept {
    return !(*this == other);
  }

  phi::Place _PD_GetInner() const {
    TORCH_CHECK(inner_.GetType() >= phi::AllocationType::UNDEFINED, "Paddle has no such device: ", str());
    phi::Place place = inner_;
    if (!has_index()) place.device = 0;
#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP)
    if (!has_index() && is_cuda()) return paddle::DefaultGPUPlace();
#endif
    return place;
  }

 private:
  static Device Parse(const std::string& text) {
    const size_t colon = text.find(':');
    int index = -1;
    if (colon != std::string::npos) {
      const std::string digits = text.substr(colon + 1);
      const bool number = !digits.empty() && digits.size() <= 3 &&
                          digits.find_first_not_of("0123456789") == std::string::npos;
      if (number) index = std::stoi(digits);
      TORCH_CHECK(number && index <= INT8_MAX && digits == std::to_string(index), "Invalid device string: '", text, "'");
    }
    const auto named = [&](const _PD_DeviceKind& kind) {
      return text.compare(0, colon, kind.name) == 0;
    };
    const auto* kind = std::find_if(std::begin(_PD_kDeviceKinds), std::end(_PD_kDeviceKinds), named);
    TORCH_CHECK(kind != std::end(_PD_kDeviceKinds), "Expected a device type such as cpu or cuda at the start of '", text, "'");
    return Device(kind->type, static_cast<DeviceIndex>(index));
  }

  phi::Place inner_;
};

inline std::ostream& operator<<(std::ostream& out, const Device& device) {
  return out << device.str();
}

}  // namespace c10

namespace std {
template <>
struct hash<c10::Device> {
  size_t operator()(const c10::Device& device) const noexcept {
    return static_cast<size_t>(device.type()) << 8 | static_cast<uint8_t>(device.index());
  }
};
}  // namespace std
#elif !BASE_HAS("c10/core/Device.h", "struct hash<")
#include <cstdlib>
#include <functional>
#include <string>

namespace c10 {
struct Device {
  // Takes a type and perhaps an index, as in "cpu" or "cuda:1".
  Device(const std::string& text) : Device(kCPU) {  // NOLINT
    const size_t colon = text.find(':');
    const int index =
        colon == std::string::npos ? -1 : std::atoi(&text[colon + 1]);
    const std::string end = index < 0 ? "" : ':' + std::to_string(index);
    bool known = false;
    for (const DeviceType type : {kCPU, kCUDA, kXPU, kIPU, kCUSTOM}) {
      if (text != DeviceTypeName(type, /*lower_case=*/true) + end) continue;
      known = index <= INT8_MAX;
      *this = Device(type, static_cast<DeviceIndex>(index));
    }
    TORCH_CHECK(known, "Invalid device string: '", text, "'");
  }
};
}  // namespace c10

// @last
namespace std {
template <>
struct hash<c10::Device> {
  size_t operator()(const c10::Device& device) const noexcept {
    return static_cast<size_t>(device.type()) << 8 | static_cast<uint8_t>(device.index());
  }
};
}  // namespace std
#endif
