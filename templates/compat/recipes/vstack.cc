// `cat` of the rows.
// 沿行方向调用 `cat`

// == *
return at::cat(at::atleast_2d(tensors), 0);
