#include <vector>

CASE(Shapes) {
  const auto x = Seq({2, 3});
  SHOW(x.view_symint({x.sym_size(1), -1}));
  SHOW(at::reshape_symint(Seq({6}), x.sym_sizes()));
  SHOW(x.reshape_symint({x.sym_numel()}));
  SHOW(Seq({3}).expand_symint(x.sym_sizes()));
  SHOW(at::unflatten_symint(Seq({6}), 0, x.sym_sizes()));
  SHOW(Seq({6}).unflatten_symint(0, {4, 2}));
}

CASE(Parts) {
  const auto x = Seq({2, 3}), one = Of({1}, at::kLong, {});
  const c10::SymInt two = x.sym_size(0);
  SHOW(x.select_symint(1, two));
  SHOW(at::select_symint(x, 0, two));
  SHOW(x.slice_symint(1, std::nullopt, std::nullopt, two));
  SHOW(at::slice_symint(x, 1, two));
  SHOW(x.narrow_symint(1, 1, two));
  SHOW(at::narrow_symint(x, 1, 0, two));
  SHOW(x.narrow_symint(1, one, two));
  SHOW(at::narrow_symint(x, 1, one, 1));
  SHOW(x.narrow_copy_symint(1, 1, two));
  SHOW(at::narrow_copy_symint(x, 0, 1, 1));
  SHOW(x.as_strided_symint({two}, {two}, two));
  SHOW(at::as_strided_symint(x, x.sym_sizes(), x.sym_strides()));
}

CASE(Splits) {
  const auto x = Seq({5});
  const c10::SymInt two = 2;
  const std::vector<c10::SymInt> sizes = {two, 3};
  SHOW(x.split_symint(two));
  SHOW(x.split_symint(sizes));
  SHOW(at::split_symint(x, two));
  SHOW(at::split_symint(x, sizes));
  SHOW(x.split_with_sizes_symint(sizes));
  SHOW(at::split_with_sizes_symint(x, sizes));
  SHOW(x.unsafe_split_symint(two));
  SHOW(at::unsafe_split_symint(x, two));
  SHOW(x.unsafe_split_with_sizes_symint(sizes));
  SHOW(at::unsafe_split_with_sizes_symint(x, sizes));
  SHOW(x.tensor_split_symint(two));
  SHOW(x.tensor_split_symint(sizes));
  SHOW(at::tensor_split_symint(x, two));
  SHOW(at::tensor_split_symint(x, sizes));
}
