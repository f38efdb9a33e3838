namespace at::indexing {

// @last
struct TensorIndex;

}  // namespace at::indexing
