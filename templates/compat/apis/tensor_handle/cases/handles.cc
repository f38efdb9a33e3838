at::Tensor Strided(at::IntArrayRef sizes, at::IntArrayRef strides) {
  static float memory[512];
  return at::from_blob(memory, sizes, strides);
}

CASE(DimsAreChecked) {
  const auto x = Seq({2, 3});
  for (const int64_t dim : {-3, -2, -1, 0, 1, 2, 100}) {
    SHOW(x.size(dim));
    SHOW(x.stride(dim));
  }
  SHOW(at::stride(x, 0));
  SHOW(at::numel(x));
}

CASE(AScalarHasNoDims) {
  const auto x = Seq({});
  SHOW(x.size(0));
  SHOW(x.size(-1));
  SHOW(x.stride(0));
  SHOW(x.sizes().size());
  SHOW(x.strides().size());
}

CASE(UndefinedAnswers) {
  const at::Tensor none;
  SHOW(none.defined());
  SHOW(none.dim());
  SHOW(none.numel());
  SHOW(none.sizes().vec());
  SHOW(none.size(0));
  SHOW(none.scalar_type() == at::ScalarType::Undefined);
  SHOW(none.is_cpu());
  SHOW(none.is_cuda());
  SHOW(none.is_sparse());
  SHOW(none.is_contiguous());
  SHOW(none.is_floating_point());
  SHOW(none.is_complex());
  SHOW(none.layout() == at::kStrided);
  SHOW(none.use_count());
  SHOW(none.toString());
  SHOW(none.is_same(at::Tensor()));
}

CASE(UndefinedThrows) {
  const at::Tensor none;
  TRY(none.device());
  TRY(none.options());
  TRY(none.strides());
  TRY(none.stride(0));
  TRY(none.element_size());
  TRY(none.nbytes());
}

CASE(CopiesAreHandles) {
  const auto x = Seq({2});
  auto y = x;
  SHOW(x.is_same(y));
  SHOW(x.is_same(Seq({2})));
  SHOW(x.use_count());
  y.reset();
  SHOW(y.defined());
  SHOW(x.use_count());
}

CASE(Kinds) {
  const auto x = Seq({2, 3}, at::kLong);
  SHOW(x.is_cpu());
  SHOW(x.is_cuda() || x.is_xpu() || x.is_hip() || x.is_mps() || x.is_xla() || x.is_meta() || x.is_privateuseone());
  SHOW(x.is_sparse() || x.is_sparse_csr() || x.is_mkldnn() || x.is_nested() || x.is_quantized());
  SHOW(x.layout() == at::kStrided);
  SHOW(x.options().has_layout());
  SHOW(x.nbytes());
  SHOW(x.toString());
}

CASE(Density) {
  SHOW(Strided({2, 3}, {1, 2}).is_non_overlapping_and_dense());
  SHOW(Strided({2, 3}, {6, 1}).is_non_overlapping_and_dense());
  SHOW(Strided({2, 3}, {0, 1}).is_non_overlapping_and_dense());
  SHOW(Strided({1, 3}, {7, 1}).is_non_overlapping_and_dense());
}

CASE(SuggestedFormat) {
  for (const auto& x : {Seq({2, 3}), Seq({2, 3, 4, 5}), Seq({2, 1, 1, 1}), Strided({2, 3, 4, 5}, {60, 1, 15, 3}), Strided({2, 3, 4, 5}, {120, 1, 30, 6}), Strided({2, 2, 2, 2, 2}, {16, 1, 8, 4, 2})}) {
    SHOW(static_cast<int>(x.suggest_memory_format()));
    SHOW(static_cast<int>(x.suggest_memory_format(true)));
  }
}
