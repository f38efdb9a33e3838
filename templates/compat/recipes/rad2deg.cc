// `mul` by 180 / π.
// 调用 `mul` 乘以 180 / π

// == *
return at::mul(self, 57.29577951308232);
