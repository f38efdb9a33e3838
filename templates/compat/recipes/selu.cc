// `elu` with SELU's constants, which Paddle's kernel holds only as floats.
// 以 SELU 的常数调用 `elu`（Paddle 的 kernel 只以 float 精度保存这些常数）

// == *
return at::elu(self, 1.6732632423543772, 1.0507009873554805);
