CASE(Functions) {
  const auto x = Seq({2, 1});
  SHOW(at::zeros_symint(x.sym_sizes()));
  SHOW(at::ones_symint({x.sym_size(0)}, at::kLong));
  SHOW(at::full_symint({2}, 7));
  SHOW(at::zeros_symint({1}, at::kInt, at::kStrided, at::kCPU, false));
  SHOW(at::ones_symint({1}, at::kInt, at::kStrided, at::kCPU, false));
  SHOW(at::full_symint({1}, 7, at::kInt, at::kStrided, at::kCPU, false));
  SHOW(at::empty_symint(x.sym_sizes()).sizes().vec());
  SHOW(at::empty_strided_symint({2, 3}, {1, 2}).strides().vec());
  SHOW(at::rand_symint(x.sym_sizes()).sizes().vec());
  SHOW(at::randn_symint(x.sym_sizes()).sizes().vec());
  SHOW(at::zeros_symint({-1}));
}

CASE(Methods) {
  const auto x = Seq({2}, at::kInt);
  SHOW(x.new_empty_symint({3}).sizes().vec());
  SHOW(x.new_zeros_symint(x.sym_sizes()));
  SHOW(x.new_ones_symint({1}, at::kDouble));
  SHOW(x.new_full_symint({x.sym_numel()}, 7));
  SHOW(x.repeat_symint({2}));
  SHOW(x.resize__symint({1}));
}
