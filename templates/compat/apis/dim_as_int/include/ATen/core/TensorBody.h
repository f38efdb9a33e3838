namespace at {
class Tensor {
 public:
  // @after std
  Tensor std(int dim) const { return std(IntArrayRef{dim}); }
  // @after var
  Tensor var(int dim) const { return var(IntArrayRef{dim}); }
};
}  // namespace at
