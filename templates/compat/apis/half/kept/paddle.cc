CASE(IsPaddlesType) {
  const at::Half ours(1.5f);
  const phi::dtype::float16 theirs = ours;
  const at::Half back = theirs;
  SHOW(static_cast<float>(back + theirs));
  const auto x = Seq({2}, at::kHalf);
  const phi::dtype::float16* same = x.data_ptr<at::Half>();
  SHOW(same == x.data_ptr<phi::dtype::float16>());
  SHOW(same == x._PD_GetInner().data<at::Half>());
  SHOW(paddle::Scalar(ours).to<float>());
}
