// A view with strides of 0, where Paddle's kernel copies.
// 返回 stride 为 0 的视图（Paddle 的 kernel 会拷贝）

// == *
return compat::_PD_Expand(self, size);
