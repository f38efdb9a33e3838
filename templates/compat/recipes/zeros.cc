// Fills a new tensor.
// 创建并填充 0

// == *
return compat::_PD_Fill(compat::_PD_Empty(size, options), at::Scalar(0));
