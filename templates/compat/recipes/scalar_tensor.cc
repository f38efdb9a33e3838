// `full` without dims, in the default dtype unless told otherwise.
// 调用 `full` 得到 0 维 tensor，默认使用默认浮点类型

// == *
return at::full({}, s, options.dtype(options.dtype()));
