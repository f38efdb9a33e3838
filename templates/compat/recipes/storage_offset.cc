// Counts in elements, where Paddle counts in bytes.
// 以元素为单位（Paddle 内部以字节为单位）

// == *
return compat::_PD_StorageOffset(self);
