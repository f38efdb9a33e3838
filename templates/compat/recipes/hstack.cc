// `cat` of the columns.
// 沿列方向调用 `cat`

// == *
TORCH_CHECK(!tensors.empty(), "hstack expects a non-empty TensorList");
return at::cat(at::atleast_1d(tensors), tensors[0].dim() <= 1 ? 0 : 1);
