#pragma once

#include <c10/core/Device.h>
#include <c10/macros/Macros.h>

#include <optional>

#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP)
#include "paddle/phi/backends/gpu/gpu_info.h"
#endif

namespace c10 {

// Makes a GPU the current one until the guard ends. The CPU needs nothing.
class DeviceGuard {
 public:
  explicit DeviceGuard(Device device) : current_(device) { reset_device(device); }
  C10_DISABLE_COPY_AND_ASSIGN(DeviceGuard);

  void reset_device(Device device) {
    current_ = device;
#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP)
    if (!device.is_cuda() || !device.has_index()) return;
    if (!gpu_) gpu_.emplace(phi::backends::gpu::GetCurrentDeviceId());
    phi::backends::gpu::SetDeviceId(device.index());
#endif
  }

  ~DeviceGuard() {
#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP)
    if (gpu_) phi::backends::gpu::SetDeviceId(*gpu_);
#endif
  }

  Device current_device() const { return current_; }

 private:
  Device current_;
  std::optional<int> gpu_;
};

class OptionalDeviceGuard {
 public:
  OptionalDeviceGuard() = default;
  explicit OptionalDeviceGuard(std::optional<Device> device) {
    if (device) reset_device(*device);
  }

  void reset_device(Device device) {
    guard_ ? guard_->reset_device(device) : void(guard_.emplace(device));
  }

  std::optional<Device> current_device() const {
    return guard_ ? std::make_optional(guard_->current_device()) : std::nullopt;
  }

 private:
  std::optional<DeviceGuard> guard_;
};

}  // namespace c10
