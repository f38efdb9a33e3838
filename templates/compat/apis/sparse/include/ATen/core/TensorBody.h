namespace at {

class Tensor {
 public:
  // @keep
  at::Tensor coalesce() const;
  // @keep
  bool is_coalesced() const;
  // @keep
  int64_t _nnz() const;
  // @keep
  at::Tensor _indices() const;
  // @keep
  at::Tensor _values() const;
};

}  // namespace at
