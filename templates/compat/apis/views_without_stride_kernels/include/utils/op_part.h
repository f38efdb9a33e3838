namespace compat {

// As _PD_Slice, for an op's result.
inline at::Tensor _PD_Part(const at::Tensor& tensor, int64_t dim, int64_t start, int64_t length, int64_t step = 1) {
  return _PD_Slice(tensor, dim, start, length, step);
}

}  // namespace compat
