CASE(ReadsAndWrites) {
  const auto x = Seq({2, 3});
  auto elements = x.accessor<float, 2>();
  elements[1][2] = elements[0][1] + 10;
  SHOW(x);
  SHOW((x.accessor<const float, 2>()[1][0]));
}

CASE(OfHalf) {
  const auto x = Seq({3}, at::kHalf);
  auto elements = x.accessor<at::Half, 1>();
  elements[0] = elements[1] + elements[2];
  SHOW(x);
}

CASE(Packed) {
  const auto x = Seq({2, 3, 2}, at::kLong);
  at::PackedTensorAccessor32<int64_t, 3> small = x.packed_accessor32<int64_t, 3>();
  auto large = x.packed_accessor64<int64_t, 3>();
  small[1][2][0] = large[0][1][1];
  SHOW(x);
  SHOW(small.size(1));
  SHOW(large.stride(0));
  SHOW(sizeof(small.size(0)));
}

CASE(PackedFollowsStrides) {
  float memory[] = {0, 1, 2, 3, 4, 5};
  const auto x = at::from_blob(memory, {3}, {2});
  auto elements = x.packed_accessor<float, 1>();
  elements[1] = 9;
  SHOW(memory[2]);
  SHOW(elements[2]);
}

CASE(Checks) {
  const auto x = Seq({2, 3});
  TRY((x.accessor<float, 1>()));
  TRY((x.accessor<double, 2>()));
  TRY((x.packed_accessor32<float, 3>()));
  TRY((x.packed_accessor64<int, 2>()));
}
