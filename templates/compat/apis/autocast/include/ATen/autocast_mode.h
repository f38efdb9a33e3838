#pragma once

#include <ATen/ATen.h>
#include <c10/core/impl/LocalDispatchKeySet.h>

#include <optional>

namespace at::autocast {

// Only floats on that kind of device are cast, and doubles stay as they are.
inline Tensor cached_cast(ScalarType to_type, const Tensor& arg, DeviceType device_type = DeviceType::CUDA) {
  const bool eligible = arg.defined() && arg.device().type() == device_type &&
                        c10::isFloatingType(arg.scalar_type()) && arg.scalar_type() != c10::kDouble;
  return eligible ? arg.to(to_type) : arg;
}

inline std::optional<Tensor> cached_cast(ScalarType to_type, const std::optional<Tensor>& arg,
                                         DeviceType device_type = DeviceType::CUDA) {
  return arg ? std::make_optional(cached_cast(to_type, *arg, device_type)) : std::nullopt;
}

}  // namespace at::autocast
