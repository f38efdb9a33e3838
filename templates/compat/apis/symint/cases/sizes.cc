#include <vector>

CASE(SizesOfATensor) {
  const auto x = Seq({2, 3});
  SHOW(x.sym_size(-1) == 3);
  SHOW(x.sym_stride(0) == 3);
  SHOW(x.sym_numel() == x.sym_size(0) * x.sym_size(1));
  SHOW(x.sym_storage_offset() == 0);
  SHOW(C10_AS_INTARRAYREF_SLOW(x.sym_sizes()).vec());
  SHOW(c10::asIntArrayRefUnchecked(x.sym_strides()).vec());
  SHOW(c10::fromIntArrayRefSlow(x.sizes()) == x.sym_sizes());
  TRY(x.sym_size(2));
}

CASE(ListsOfSizes) {
  const auto x = Seq({2, 3, 4});
  const at::IntList sizes = x.sizes();
  SHOW(sizes.slice(1).vec());
  SHOW(sizes.back());
  SHOW(sizes.equals({2, 3, 4}));
  SHOW(sizes == std::vector<int64_t>{2, 3});
  TRY(sizes.at(3));
}
