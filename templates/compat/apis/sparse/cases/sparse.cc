#include <ATen/ops/sparse_coo_tensor.h>
#include <ATen/ops/sparse_csr_tensor.h>

at::Tensor Indices() { return Of({1, 0, 1, 2, 0, 2}, at::kLong, {2, 3}); }

CASE(CooKeepsItsParts) {
  const auto x = at::sparse_coo_tensor(Indices(), Of({1, 2, 3}), {3, 4});
  SHOW(x.is_sparse());
  SHOW(x.layout() == at::kSparse);
  SHOW(x.sizes().vec());
  SHOW(x._nnz());
  SHOW(x._indices());
  SHOW(x._values());
}

CASE(CooFindsItsSizes) {
  SHOW(at::sparse_coo_tensor(Indices(), Of({1, 2, 3})).sizes().vec());
}

CASE(CoalesceAddsUpRepeats) {
  const auto x = at::sparse_coo_tensor(Indices(), Of({1, 2, 3}), {3, 4});
  SHOW(x.is_coalesced());
  const auto y = x.coalesce();
  SHOW(y.is_coalesced());
  SHOW(y._indices());
  SHOW(y._values());
}

CASE(Csr) {
  const auto x = at::sparse_csr_tensor(Of({0, 2, 3}, at::kLong), Of({0, 2, 1}, at::kLong), Of({1, 2, 3}), {2, 3}, at::kFloat);
  SHOW(x.layout() == at::kSparseCsr);
  SHOW(x.sizes().vec());
  SHOW(x._nnz());
  TRY(x._values());
}

CASE(DenseTensorsHaveNoParts) {
  TRY(Seq({2})._values());
  TRY(Seq({2})._indices());
}
