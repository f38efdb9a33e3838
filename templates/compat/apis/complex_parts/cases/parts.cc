CASE(ViewsShareTheMemory) {
  const auto x = Seq({2, 2});
  const auto z = at::view_as_complex(x);
  SHOW(z);
  at::imag(z).copy_(Of({7, 8}));
  SHOW(x);
  SHOW(at::view_as_real(z.select(0, 1)));
}

CASE(ViewsFollowStrides) {
  const auto z = at::view_as_complex(Seq({2, 3, 2}, at::kDouble).select(1, 1));
  SHOW(z);
  SHOW(at::view_as_real(z));
}

CASE(WhatCannotBeViewed) {
  SHOW(at::view_as_complex(Seq({3})));
  SHOW(at::view_as_complex(Seq({2, 2}).select(1, 0)));
  SHOW(at::view_as_complex(Seq({2}, at::kInt)));
  SHOW(at::view_as_real(Seq({2})));
  SHOW(at::imag(Seq({2})));
}

CASE(FromParts) {
  SHOW(at::complex(Seq({2, 1}), Of({5, INFINITY})));
  SHOW(at::complex(Seq({0}), Seq({1})));
  SHOW(at::complex(Seq({1}), Seq({1}, at::kDouble)));
  SHOW(at::polar(Of({2, 3}), Of({0, 1})));
  SHOW(at::polar(Seq({1}, at::kInt), Seq({1})));
}
