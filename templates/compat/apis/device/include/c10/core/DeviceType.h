#if BASE_HAS("c10/core/DeviceType.h", "using DeviceType = phi::AllocationType")
// @replace file
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <ostream>
#include <string>

#include "paddle/phi/common/place.h"

namespace c10 {

// The numbers are PyTorch's.
enum class DeviceType : int8_t {
  CPU = 0,
  CUDA = 1,
  HIP = 6,
  XLA = 9,
  XPU = 12,
  MPS = 13,
  Meta = 14,
  HPU = 15,
  IPU = 18,
  PrivateUse1 = 20,
  COMPILE_TIME_MAX_DEVICE_TYPES = 21,
  GPU = CUDA,
  CUSTOM = PrivateUse1,
};

constexpr DeviceType kCPU = DeviceType::CPU;
constexpr DeviceType kCUDA = DeviceType::CUDA;
constexpr DeviceType kHIP = DeviceType::HIP;
constexpr DeviceType kXLA = DeviceType::XLA;
constexpr DeviceType kXPU = DeviceType::XPU;
constexpr DeviceType kMPS = DeviceType::MPS;
constexpr DeviceType kMeta = DeviceType::Meta;
constexpr DeviceType kHPU = DeviceType::HPU;
constexpr DeviceType kIPU = DeviceType::IPU;
constexpr DeviceType kPrivateUse1 = DeviceType::PrivateUse1;
constexpr DeviceType kCUSTOM = DeviceType::CUSTOM;
constexpr int COMPILE_TIME_MAX_DEVICE_TYPES = static_cast<int>(DeviceType::COMPILE_TIME_MAX_DEVICE_TYPES);

struct _PD_DeviceKind {
  DeviceType type;
  const char* name;
  phi::AllocationType allocation;
};

// A device that Paddle lacks gets a negative number, which no place has.
inline constexpr _PD_DeviceKind _PD_kDeviceKinds[] = {
    {kCPU, "cpu", phi::AllocationType::CPU},
    {kCUDA, "cuda", phi::AllocationType::GPU},
    {kXPU, "xpu", phi::AllocationType::XPU},
    {kIPU, "ipu", phi::AllocationType::IPU},
    {kPrivateUse1, "privateuseone", phi::AllocationType::CUSTOM},
    {kHIP, "hip", static_cast<phi::AllocationType>(-1)},
    {kXLA, "xla", static_cast<phi::AllocationType>(-2)},
    {kMPS, "mps", static_cast<phi::AllocationType>(-3)},
    {kMeta, "meta", static_cast<phi::AllocationType>(-4)},
    {kHPU, "hpu", static_cast<phi::AllocationType>(-5)}};

inline phi::AllocationType DeviceTypeToPhi(DeviceType type) {
  for (const auto& kind : _PD_kDeviceKinds) {
    if (kind.type == type) return kind.allocation;
  }
  return phi::AllocationType::UNDEFINED;
}

// Pinned memory is the CPU's.
inline DeviceType PhiToDeviceType(phi::AllocationType allocation) {
  for (const auto& kind : _PD_kDeviceKinds) {
    if (kind.allocation == allocation) return kind.type;
  }
  return kCPU;
}

inline bool isValidDeviceType(DeviceType type) {
  return DeviceTypeToPhi(type) != phi::AllocationType::UNDEFINED;
}

inline std::string DeviceTypeName(DeviceType type, bool lower_case = false) {
  std::string name = "unknown";
  for (const auto& kind : _PD_kDeviceKinds) {
    if (kind.type == type) name = kind.name;
  }
  if (!lower_case) {
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  }
  return name;
}

inline std::ostream& operator<<(std::ostream& out, DeviceType type) {
  return out << DeviceTypeName(type, /*lower_case=*/true);
}

inline bool operator==(DeviceType a, phi::AllocationType b) {
  return DeviceTypeToPhi(a) == b;
}
inline bool operator==(phi::AllocationType a, DeviceType b) { return b == a; }
inline bool operator!=(DeviceType a, phi::AllocationType b) { return !(a == b); }
inline bool operator!=(phi::AllocationType a, DeviceType b) { return !(b == a); }

}  // namespace c10

namespace at {
using namespace c10;  // NOLINT
}  // namespace at

namespace torch {
using namespace c10;  // NOLINT
}  // namespace torch
#elif !BASE_HAS("c10/core/DeviceType.h", "DeviceTypeName")
#include <cctype>
#include <sstream>
#include <string>

namespace c10 {

inline std::string DeviceTypeName(DeviceType type, bool lower_case = false) {
  std::ostringstream out;
  out << type;
  std::string name = out.str();
  if (!lower_case) {
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  }
  return name;
}

}  // namespace c10
#endif
