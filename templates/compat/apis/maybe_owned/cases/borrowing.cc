#include <ATen/ExpandUtils.h>
#include <c10/util/MaybeOwned.h>

CASE(ExpectContiguousCopiesOnlyIfItMust) {
  const auto x = Seq({2, 1}), wide = x.expand({2, 3});
  SHOW(x.expect_contiguous()->data_ptr() == x.data_ptr());
  SHOW(wide.expect_contiguous()->is_contiguous());
  SHOW(*wide.expect_contiguous());
}

CASE(AnOptionalWithoutValueIsUndefined) {
  const std::optional<at::Tensor> none, some = Seq({2});
  SHOW(at::borrow_from_optional_tensor(none)->defined());
  SHOW(*at::borrow_from_optional_tensor(some));
}

CASE(BorrowsOrOwns) {
  const auto x = Seq({2});
  auto held = c10::MaybeOwned<at::Tensor>::borrowed(x);
  SHOW(held->data_ptr() == x.data_ptr());
  held = c10::MaybeOwned<at::Tensor>::owned(std::in_place);
  SHOW(held->defined());
}

CASE(Expands) {
  const auto column = Seq({2, 1}), row = Seq({3}), deep = Seq({2, 1, 1}), other = Seq({4});
  SHOW(*std::get<0>(at::expand_outplace(column, row)));
  SHOW(*std::get<1>(at::expand_outplace(column, row, deep)));
  SHOW(*at::expand_inplace(deep, deep));
  SHOW(*at::expand_size(row, {2, 3}));
  TRY(at::expand_inplace(column, row));
  TRY(at::expand_outplace(row, other));
}
