// `to`, with the other tensor's dtype and device.
// 调用 `to`，转换为另一个 tensor 的 dtype 与设备

// == *
return self.to(other.options());
