// `cat` along the third dim.
// 沿第三维调用 `cat`

// == *
return at::cat(at::atleast_3d(tensors), 2);
