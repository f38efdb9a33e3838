// `amin` and `amax`.
// 分别调用 `amin` 与 `amax`

// == *
const auto dims = dim ? at::IntArrayRef(*dim) : at::IntArrayRef();
return {at::amin(self, dims, keepdim), at::amax(self, dims, keepdim)};
