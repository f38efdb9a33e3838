// `cat` of the columns, where a vector is one column.
// 向量视为一列，沿列方向调用 `cat`

// == *
std::vector<at::Tensor> columns;
for (const at::Tensor& tensor : tensors)
  columns.push_back(
      tensor.dim() <= 1 ? at::reshape(tensor, {tensor.numel(), 1}) : tensor);
return at::cat(columns, 1);
