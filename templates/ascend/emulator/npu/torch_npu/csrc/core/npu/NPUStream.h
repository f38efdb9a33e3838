// What the emulator has of torch_npu's streams. The host check uses torch-npu's own header.
#pragma once

namespace c10_npu {

struct NPUStream {
  aclrtStream stream(bool) const { return nullptr; }
  c10::DeviceIndex device_index() const { return 0; }
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex = -1) { return {}; }

}  // namespace c10_npu
