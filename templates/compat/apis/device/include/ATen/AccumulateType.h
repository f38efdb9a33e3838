#if BASE_HAS("c10/core/DeviceType.h", "using DeviceType = phi::AllocationType")
namespace at {

// @before toAccumulateType
PADDLE_API c10::ScalarType toAccumulateType(c10::ScalarType type, phi::AllocationType device);

inline c10::ScalarType toAccumulateType(c10::ScalarType type, c10::DeviceType device) {
  return toAccumulateType(type, c10::DeviceTypeToPhi(device));
}

}  // namespace at
#endif
