// A test case for each file of helpers/, under the file's name. A pull request
// that has helpers and no op takes their cases with it. A case calls only its
// own helper and those that the helper includes.

TEST(Helpers, AccumulatingType) {
  EXPECT_EQ(_PD_AccumulatingType(at::kBool), at::kLong);
  EXPECT_EQ(_PD_AccumulatingType(at::kHalf), at::kHalf);
}

TEST(Helpers, Any) {
  EXPECT_TRUE(_PD_Any(Make({2}, at::kBool, {0, 1})));
  EXPECT_FALSE(_PD_Any(Make({2}, at::kBool, {0})));
  EXPECT_FALSE(_PD_Any(Make({0}, at::kBool, {})));
}

TEST(Helpers, AveragePool) {
  const at::Tensor x = Make({1, 3}, at::kFloat, {1, 3, 8});
  const _PD_Pooling pairs("op", x, 1, 2, {}, 0, 1, /*ceil_mode=*/true);
  EXPECT_TRUE(
      Close(_PD_AveragePool(x, pairs, true), Make({1, 2}, at::kFloat, {2, 8})));
  EXPECT_ANY_THROW(_PD_AveragePool(x, pairs, true, /*divisor=*/0));
}

TEST(Helpers, Bits) {
  EXPECT_TRUE(Close(_PD_Bits(Make({1}, at::kHalf, {1})),
                    Make({1}, at::kShort, {0x3C00})));
  EXPECT_TRUE(
      Close(_PD_Bits(Make({1}, at::kChar, {-1})), Make({1}, at::kByte, {255})));
}

TEST(Helpers, Blocks) {
  EXPECT_EQ(_PD_Blocks({3, 4}, {2, 2}, {1, 1}, {0, 0}, {1, 2}).count, 4);
  EXPECT_ANY_THROW(_PD_Blocks({1, 4}, {2, 2}, {1, 1}, {0, 0}, {1, 1}));
}

TEST(Helpers, BroadcastSizes) {
  EXPECT_EQ(_PD_BroadcastSizes({3}, {2, 1}), (std::vector<int64_t>{2, 3}));
  EXPECT_ANY_THROW(_PD_BroadcastSizes({3}, {2}));
}

TEST(Helpers, CanScale) {
  EXPECT_TRUE(_PD_CanScale(Make({2}, at::kFloat, {1}), 0.1));
  EXPECT_FALSE(_PD_CanScale(Make({2}, at::kHalf, {1}), 0.1));
  EXPECT_FALSE(_PD_CanScale(Make({2}, at::kInt, {1}), 0.1));
}

TEST(Helpers, Capacity) {
  EXPECT_GE(_PD_Capacity(Make({2, 3}, at::kInt, {1})), 6);
}

TEST(Helpers, Cast) {
  const auto x = Make({2}, at::kFloat, {2e-24, 1.5})._PD_GetInner();
  EXPECT_TRUE(Close(_PD_Cast(x, at::kLong), Make({2}, at::kLong, {0, 1})));
  EXPECT_TRUE(Close(_PD_Cast(x, at::kHalf), Make({2}, at::kHalf, {0, 1.5})));
}

TEST(Helpers, Category) {
  EXPECT_LT(_PD_Category(at::kBool), _PD_Category(at::kByte));
  EXPECT_LT(_PD_Category(at::kLong), _PD_Category(at::kHalf));
  EXPECT_LT(_PD_Category(at::kDouble), _PD_Category(at::kComplexFloat));
}

TEST(Helpers, CheckAlpha) {
  EXPECT_NO_THROW(_PD_CheckAlpha(2, at::kInt));
  EXPECT_ANY_THROW(_PD_CheckAlpha(0.5, at::kInt));
  EXPECT_ANY_THROW(_PD_CheckAlpha(true, at::kFloat));
}

TEST(Helpers, CheckCell) {
  const at::Tensor x = Make({3, 3}, at::kFloat, {1});
  EXPECT_NO_THROW(_PD_CheckCell(x, x, x, x, 1));
  EXPECT_ANY_THROW(_PD_CheckCell(x, Make({1, 3}, at::kFloat, {1}), x, x, 1));
}

TEST(Helpers, CheckDivisor) {
  EXPECT_NO_THROW(
      _PD_CheckDivisor(Make({2}, at::kInt, {1, -1})._PD_GetInner()));
  EXPECT_ANY_THROW(
      _PD_CheckDivisor(Make({2}, at::kInt, {1, 0})._PD_GetInner()));
}

TEST(Helpers, CheckFits) {
  EXPECT_NO_THROW(_PD_CheckFits(-1, at::kByte));
  EXPECT_ANY_THROW(_PD_CheckFits(128, at::kChar));
  EXPECT_ANY_THROW(_PD_CheckFits(1e5, at::kHalf));
}

TEST(Helpers, CheckFloatOrDouble) {
  EXPECT_NO_THROW(_PD_CheckFloatOrDouble("op", at::kFloat));
  EXPECT_ANY_THROW(_PD_CheckFloatOrDouble("op", at::kHalf));
}

TEST(Helpers, CheckFloating) {
  EXPECT_NO_THROW(_PD_CheckFloating("op", at::kHalf));
  EXPECT_ANY_THROW(_PD_CheckFloating("op", at::kLong));
}

TEST(Helpers, CheckImage) {
  EXPECT_NO_THROW(_PD_CheckImage("op", Make({0, 1, 2}, at::kFloat, {}), 1));
  EXPECT_ANY_THROW(_PD_CheckImage("op", Make({0, 1, 2}, at::kFloat, {}), 2));
}

TEST(Helpers, CheckIndexType) {
  const at::Tensor index = Make({1}, at::kInt, {0});
  EXPECT_NO_THROW(_PD_CheckIndexType(index));
  EXPECT_ANY_THROW(_PD_CheckIndexType(index, /*takes_int=*/false));
}

TEST(Helpers, CheckNoOverlap) {
  const at::Tensor x = Make({2}, at::kInt, {1});
  EXPECT_NO_THROW(_PD_CheckNoOverlap(x, {Make({2}, at::kInt, {1})}));
  EXPECT_ANY_THROW(_PD_CheckNoOverlap(x, {x}));
}

TEST(Helpers, CheckNoPartialOverlap) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1});
  EXPECT_NO_THROW(_PD_CheckNoPartialOverlap(x, {x}));
  EXPECT_ANY_THROW(_PD_CheckNoPartialOverlap(x, {x.transpose(0, 1)}));
}

TEST(Helpers, CheckOutType) {
  EXPECT_NO_THROW(_PD_CheckOutType(Make({}, at::kInt, {1}), at::kInt));
  EXPECT_ANY_THROW(_PD_CheckOutType(Make({}, at::kInt, {1}), at::kLong));
}

TEST(Helpers, CheckSameType) {
  const at::Tensor x = Make({}, at::kInt, {1});
  EXPECT_NO_THROW(_PD_CheckSameType(x, x));
  EXPECT_ANY_THROW(_PD_CheckSameType(x, Make({}, at::kLong, {1})));
}

TEST(Helpers, CheckSizes) {
  EXPECT_NO_THROW(_PD_CheckSizes({2, 0}));
  EXPECT_ANY_THROW(_PD_CheckSizes({2, -1}));
}

TEST(Helpers, CheckSlices) {
  const at::Tensor x = Make({3, 2}, at::kInt, {1}),
                   index = Make({1}, at::kLong, {0});
  EXPECT_NO_THROW(
      _PD_CheckSlices("op", x, 0, index, Make({1, 2}, at::kInt, {1})));
  EXPECT_ANY_THROW(_PD_CheckSlices("op", x, 0, index, x));
}

TEST(Helpers, CheckedIndex) {
  const at::Tensor index = Make({2}, at::kInt, {-1, 1});
  const auto wrapped = _PD_CheckedIndex(index, 3, /*wraps=*/true);
  EXPECT_TRUE(Close(wrapped, Make({2}, at::kLong, {2, 1})));
  EXPECT_ANY_THROW(_PD_CheckedIndex(index, 3));
}

TEST(Helpers, Clamp) {
  const at::Tensor x = Make({3}, at::kFloat, {-1, NAN, 3});
  const at::Tensor result = _PD_Clamp(x, at::Scalar(0), at::Scalar(2));
  EXPECT_TRUE(Close(result, Make({3}, at::kFloat, {0, NAN, 2})));
  EXPECT_ANY_THROW(_PD_Clamp(x, std::nullopt, std::nullopt));
}

TEST(Helpers, ClampToNumbers) {
  const at::Tensor x = Make({2}, at::kChar, {-1, 3});
  EXPECT_TRUE(Close(_PD_ClampToNumbers(x, 0, 2), Make({2}, at::kChar, {0, 2})));
  EXPECT_ANY_THROW(_PD_ClampToNumbers(x, 0, 300));
}

TEST(Helpers, Clone) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1, 2, 3, 4}).transpose(0, 1);
  EXPECT_TRUE(Close(_PD_Clone(x), x));
  EXPECT_EQ(_PD_Clone(x).stride(1), 1);
  EXPECT_EQ(_PD_Clone(x, at::MemoryFormat::Preserve).stride(1), 2);
}

TEST(Helpers, ComplexQuotient) {
  const auto number = [](double real, double imag) {
    return paddle::experimental::complex(
        Make({1}, at::kFloat, {real})._PD_GetInner(),
        Make({1}, at::kFloat, {imag})._PD_GetInner());
  };
  const auto z = _PD_ComplexQuotient(number(2e30, 4e30), number(0, 2e30));
  EXPECT_TRUE(Close(paddle::experimental::real(z), Make({1}, at::kFloat, {2})));
  EXPECT_TRUE(
      Close(paddle::experimental::imag(z), Make({1}, at::kFloat, {-1})));
}

TEST(Helpers, Compute) {
  const at::Tensor x = Make({2, 2}, at::kChar, {1, 2, 3, 4}).transpose(0, 1);
  _PD_Compute compute({"sin"}, at::kHalf, {x});
  compute.use_float();
  EXPECT_EQ(compute.wide_type(), at::kFloat);
  compute.use_double_on_cpu();
  EXPECT_TRUE(Close(compute.constant(0.1), Make({}, at::kDouble, {0.1})));
  const at::Tensor result = compute.pointwise_output(compute.input(x));
  EXPECT_TRUE(Close(result, Make({2, 2}, at::kHalf, {1, 3, 2, 4})));
  EXPECT_EQ(result.strides().vec(), x.strides().vec());
}

TEST(Helpers, Contiguous) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1, 2, 3, 4}).transpose(0, 1);
  EXPECT_TRUE(Close(_PD_Contiguous(x), x));
  EXPECT_EQ(_PD_Contiguous(x).stride(1), 1);
  EXPECT_TRUE(Close(_PD_Contiguous(_PD_View(x, {2, 2}, {0, 1})),
                    Make({2, 2}, at::kInt, {1, 2})));
}

TEST(Helpers, Converted) {
  const at::Tensor x = Make({2}, at::kFloat, {1, NAN});
  EXPECT_TRUE(Close(_PD_Bits(_PD_Converted(x, at::kFloat8_e4m3fn)),
                    Make({2}, at::kByte, {0x38, 0x7F})));
}

TEST(Helpers, Convolution) {
  const at::Tensor x = Make({1, 3}, at::kLong, {16777217, -2, 3}),
                   w = Make({1, 1, 2}, at::kLong, {1, -1});
  _PD_Convolution layer(1, 1, 0, 1, 1);
  EXPECT_TRUE(Close(layer.run(x, w, std::nullopt),
                    Make({1, 2}, at::kLong, {16777219, -5})));
  EXPECT_EQ(layer.transposed(0).run(x, w, std::nullopt).size(1), 4);
}

TEST(Helpers, Copy) {
  const at::Tensor target = Make({2, 2}, at::kInt, {0});
  _PD_Copy(target, Make({2}, at::kFloat, {1.5, 2}));
  EXPECT_TRUE(Close(target, Make({2, 2}, at::kInt, {1, 2})));
}

TEST(Helpers, Distances) {
  const auto gaps = Make({1, 2}, at::kFloat, {3, -4})._PD_GetInner();
  EXPECT_TRUE(Close(_PD_Distances(gaps, 2), Make({1}, at::kFloat, {5})));
  EXPECT_TRUE(Close(_PD_Distances(gaps, INFINITY), Make({1}, at::kFloat, {4})));
}

TEST(Helpers, Empty) {
  EXPECT_TRUE(Alike(_PD_Empty({2, 3}, at::kInt), Make({2, 3}, at::kInt, {0})));
  const at::TensorOptions last(at::MemoryFormat::ChannelsLast);
  EXPECT_EQ(_PD_Empty({2, 3, 4, 5}, last).strides().vec(),
            (std::vector<int64_t>{60, 1, 15, 3}));
  EXPECT_ANY_THROW(_PD_Empty({2, 3}, last));
}

TEST(Helpers, EmptyLike) {
  const at::Tensor x = Make({2, 3}, at::kInt, {0}).transpose(0, 1);
  EXPECT_TRUE(Alike(_PD_EmptyLike(x), x));
  EXPECT_EQ(_PD_EmptyLike(x).stride(0), 1);
  EXPECT_EQ(_PD_EmptyLike(x, at::MemoryFormat::Contiguous).stride(0), 2);
}

TEST(Helpers, EmptyStrided) {
  EXPECT_EQ(_PD_EmptyStrided({2, 3}, {1, 4}, at::kInt).stride(1), 4);
  EXPECT_ANY_THROW(_PD_EmptyStrided({2, 3}, {1}, at::kInt));
}

TEST(Helpers, Erfc) {
  const auto y = _PD_Erfc(Make({2}, at::kDouble, {-1, 10})._PD_GetInner());
  EXPECT_NEAR(y.data<double>()[0], 1.8427007929, 1e-9);
  EXPECT_NEAR(y.data<double>()[1], 2.0884875838e-45, 1e-54);
}

TEST(Helpers, Erfcx) {
  EXPECT_TRUE(Close(_PD_Erfcx(Make({2}, at::kFloat, {0, 100})._PD_GetInner()),
                    Make({2}, at::kFloat, {1, 0.0056416138})));
}

TEST(Helpers, Expand) {
  const at::Tensor x = Make({2}, at::kInt, {1, 2});
  EXPECT_TRUE(Close(_PD_Expand(x, {2, -1}), Make({2, 2}, at::kInt, {1, 2})));
  EXPECT_ANY_THROW(_PD_Expand(x, {3}));
}

TEST(Helpers, Extent) {
  EXPECT_EQ(_PD_Extent({2, 3}, {1, 4}), 10);
  EXPECT_EQ(_PD_Extent({2, 0}, {1, 4}), 0);
  EXPECT_ANY_THROW(_PD_Extent({INT64_MAX, 2}, {2, 1}));
}

TEST(Helpers, Fill) {
  const at::Tensor x = Make({2}, at::kInt, {0});
  _PD_Fill(_PD_View(x, {3, 2}, {0, 1}), 7);
  EXPECT_TRUE(Close(x, Make({2}, at::kInt, {7})));
  const at::Tensor y = Make({3}, at::kHalf, {1});
  _PD_Fill(_PD_View(y, {2}, {2}), NAN);
  _PD_Fill(_PD_View(y, {}, {}), 2e-24);
  EXPECT_TRUE(Close(y, Make({3}, at::kHalf, {0, 1, NAN})));
}

TEST(Helpers, FillChecked) {
  const at::Tensor x = Make({2}, at::kChar, {0});
  EXPECT_TRUE(Close(_PD_FillChecked(x, 7), Make({2}, at::kChar, {7})));
  EXPECT_ANY_THROW(_PD_FillChecked(x, 300));
}

TEST(Helpers, FloatCompute) {
  EXPECT_EQ(_PD_FloatCompute(Make({1}, at::kHalf, {1})).wide_type(),
            at::kFloat);
  EXPECT_EQ(_PD_FloatCompute(Make({1}, at::kLong, {1})).wide_type(),
            at::kFloat);
}

TEST(Helpers, FloatingType) {
  EXPECT_EQ(_PD_FloatingType(at::kLong), at::kFloat);
  EXPECT_EQ(_PD_FloatingType(at::kHalf), at::kHalf);
}

TEST(Helpers, Given) {
  EXPECT_TRUE(_PD_Given(Make({}, at::kInt, {1})));
  EXPECT_FALSE(_PD_Given(at::Tensor()));
  EXPECT_FALSE(_PD_Given(std::nullopt));
}

TEST(Helpers, HasFormat) {
  const at::Tensor x = Make({2, 2, 1, 3}, at::kInt, {0}).transpose(1, 3);
  EXPECT_FALSE(_PD_HasFormat(x, at::MemoryFormat::Contiguous));
  EXPECT_TRUE(_PD_HasFormat(x, at::MemoryFormat::ChannelsLast));
  EXPECT_TRUE(
      _PD_HasFormat(Make({0}, at::kInt, {}), at::MemoryFormat::Contiguous));
}

TEST(Helpers, InFloat) {
  const at::Tensor x = Make({1}, at::kHalf, {1});
  EXPECT_EQ(_PD_InFloat("op", at::kHalf, x).wide_type(), at::kFloat);
  EXPECT_ANY_THROW(_PD_InFloat("op", at::kInt, x));
}

TEST(Helpers, InLayout) {
  const at::Tensor x = Make({2}, at::kFloat, {0, 1});
  EXPECT_TRUE(Close(_PD_InLayout(x, at::kStrided), x));
}

TEST(Helpers, Indexable) {
  EXPECT_TRUE(
      Close(_PD_Indexable(Make({}, at::kInt, {7})), Make({1}, at::kInt, {7})));
}

TEST(Helpers, InferSize) {
  EXPECT_EQ(_PD_InferSize({2, -1}, 6), (std::vector<int64_t>{2, 3}));
  EXPECT_ANY_THROW(_PD_InferSize({4, -1}, 6));
}

TEST(Helpers, Interpolate) {
  const at::Tensor x = Make({1, 1, 2}, at::kFloat, {2, 4});
  EXPECT_TRUE(Close(_PD_Interpolate(x, {x, 3, {std::nullopt}}, true, false),
                    Make({1, 1, 3}, at::kFloat, {2, 3, 4})));
}

TEST(Helpers, Iota) {
  EXPECT_TRUE(
      Close(_PD_Iota(3, phi::CPUPlace()), Make({3}, at::kLong, {0, 1, 2})));
}

TEST(Helpers, IsSame) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1}), handle = x;
  EXPECT_TRUE(_PD_IsSame(x, handle));
  EXPECT_FALSE(_PD_IsSame(x, x.transpose(0, 1)));
}

TEST(Helpers, Linspace) {
  EXPECT_EQ(_PD_SpacedType("op", 0, 1, 3, {}), at::kFloat);
  EXPECT_ANY_THROW(_PD_SpacedType("op", 0, 1, -1, {}));
  EXPECT_EQ(_PD_RangeEnd(Make({}, at::kHalf, {1.5})).to<double>(), 1.5);
  at::Tensor out = Make({1, 2}, at::kInt, {0});
  EXPECT_TRUE(Close(_PD_StoreSteps(&out, Make({2}, at::kInt, {1, 2})),
                    Make({1, 2}, at::kInt, {1, 2})));
}

TEST(Helpers, LogSigmoid) {
  const auto x = Make({3}, at::kFloat, {-INFINITY, -200, 200})._PD_GetInner();
  EXPECT_TRUE(
      Close(_PD_LogSigmoid(x), Make({3}, at::kFloat, {-INFINITY, -200, 0})));
}

TEST(Helpers, Loss) {
  const at::Tensor x = Make({2}, at::kHalf, {1, 3});
  const _PD_Loss loss("op", at::kHalf, x, Make({2, 1}, at::kHalf, {1}));
  EXPECT_TRUE(Close(loss.reduced(loss.input(x), at::Reduction::Sum),
                    Make({}, at::kHalf, {8})));
  EXPECT_TRUE(Close(_PD_ReduceLoss(x, at::Reduction::Mean, at::kHalf),
                    Make({}, at::kHalf, {2})));
}

TEST(Helpers, LuFactors) {
  const _PD_LuFactors swap(
      Make({1, 2, 2}, at::kFloat, {0, 2, 4, 0})._PD_GetInner());
  EXPECT_TRUE(Close(swap.terms(), Make({1, 2}, at::kFloat, {-4, 2})));
}

TEST(Helpers, Matmul) {
  for (at::ScalarType type : {at::kFloat, at::kHalf, at::kInt}) {
    const at::Tensor a = Make({2, 1, 2}, type, {1, 2, 3, 4}),
                     b = Make({2, 2}, type, {1, 2, 3, 4}).transpose(0, 1);
    EXPECT_TRUE(
        Close(_PD_Matmul(a, b), Make({2, 1, 2}, type, {5, 11, 11, 25})));
    EXPECT_ANY_THROW(_PD_Matmul(b, a));
  }
}

TEST(Helpers, MaxPool) {
  const at::Tensor x = Make({1, 4}, at::kFloat, {1, 1, NAN, 2});
  const auto [values, places] =
      _PD_MaxPool(x, {"op", x, 1, 2}, /*indexed=*/true);
  EXPECT_TRUE(Close(values, Make({1, 2}, at::kFloat, {1, NAN})));
  EXPECT_TRUE(Close(places, Make({1, 2}, at::kLong, {0, 2})));
}

TEST(Helpers, MaxUnpool) {
  const at::Tensor x = Make({1, 1, 1}, at::kFloat, {7});
  EXPECT_TRUE(
      Close(_PD_MaxUnpool(x, Make({1, 1, 1}, at::kLong, {1}), {1, 2}, 2),
            Make({1, 1, 2}, at::kFloat, {0, 7})));
}

TEST(Helpers, Mean) {
  EXPECT_TRUE(Close(_PD_Mean(Make({2, 2}, at::kFloat, {1, 2, 3, 6}), {1}),
                    Make({2, 1}, at::kFloat, {1.5, 4.5})));
}

TEST(Helpers, NllLoss) {
  const auto [loss, total] = _PD_NllLoss(Make({2, 2}, at::kFloat, {1, 2, 3, 4}),
                                         Make({2}, at::kLong, {1, -100}),
                                         std::nullopt,
                                         at::Reduction::Mean,
                                         -100);
  EXPECT_TRUE(Close(loss, Make({}, at::kFloat, {-2})));
  EXPECT_TRUE(Close(total, Make({}, at::kFloat, {1})));
}

TEST(Helpers, Nonzero) {
  EXPECT_TRUE(Close(_PD_Nonzero(Make({2}, at::kInt, {0, 5})),
                    Make({1, 1}, at::kLong, {1})));
  EXPECT_TRUE(
      Alike(_PD_Nonzero(Make({}, at::kInt, {5})), Make({1, 0}, at::kLong, {})));
  EXPECT_TRUE(
      Alike(_PD_Nonzero(Make({0}, at::kInt, {})), Make({0, 1}, at::kLong, {})));
}

TEST(Helpers, NormalizedLength) {
  const at::Tensor x = Make({2, 3, 4}, at::kFloat, {1});
  EXPECT_EQ(_PD_NormalizedLength(x, {3, 4}, {}), 12);
  EXPECT_ANY_THROW(_PD_NormalizedLength(x, {3, 4}, {x}));
}

TEST(Helpers, Normalizer) {
  const at::Tensor x = Make({1, 2}, at::kHalf, {1, 5}),
                   weight = Make({2}, at::kFloat, {3});
  const _PD_Normalizer norm("op", x, {weight});
  const auto result =
      norm.layer(norm.input(x, {1, 2}), weight, std::nullopt, 0);
  EXPECT_TRUE(Close(norm.output(result, {2}), Make({2}, at::kHalf, {-3, 3})));
  EXPECT_ANY_THROW(_PD_Normalizer("op", weight, {x}));
}

TEST(Helpers, Operand) {
  const _PD_Operand number(at::Scalar(0.1));
  EXPECT_EQ(number.type, at::kFloat);
  EXPECT_TRUE(Close(number.tensor, Make({}, at::kDouble, {0.1})));
  EXPECT_EQ(_PD_Operand(at::Scalar(2)).type, at::kLong);
  EXPECT_LT(number.weight, _PD_Operand(Make({}, at::kInt, {1})).weight);
}

TEST(Helpers, Opmath) {
  EXPECT_EQ(_PD_Opmath(Make({1}, at::kHalf, {1})).scalar_type(), at::kFloat);
  EXPECT_EQ(_PD_Opmath(Make({1}, at::kChar, {1})).scalar_type(), at::kChar);
}

TEST(Helpers, OptionsLike) {
  const at::Tensor x = Make({}, at::kInt, {1});
  EXPECT_TRUE(_PD_OptionsLike(x, {}).dtype() == at::kInt);
  EXPECT_TRUE(_PD_OptionsLike(x, at::kHalf).dtype() == at::kHalf);
}

TEST(Helpers, Packed) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1, 2, 3, 4});
  EXPECT_EQ(_PD_Packed(x._PD_GetInner()).data(), x.data_ptr());
  const at::Tensor packed = _PD_Packed(x.transpose(0, 1)._PD_GetInner());
  EXPECT_EQ(packed.data_ptr<int>()[1], 3);
}

TEST(Helpers, PadEdges) {
  const at::Tensor x = Make({1, 3}, at::kFloat, {1, 2, 3});
  EXPECT_TRUE(Close(_PD_PadEdges(x, {2, -1}, 1, "reflect"),
                    Make({1, 4}, at::kFloat, {3, 2, 1, 2})));
  EXPECT_ANY_THROW(_PD_PadEdges(x, {3, 0}, 1, "reflect"));
}

TEST(Helpers, PairDistances) {
  const auto gaps = Make({1, 2}, at::kFloat, {3, NAN})._PD_GetInner();
  EXPECT_TRUE(Close(_PD_PairDistances(gaps, 0), Make({1}, at::kFloat, {NAN})));
}

TEST(Helpers, Part) {
  const at::Tensor x = Make({2, 3}, at::kInt, {1, 2, 3, 4, 5, 6});
  EXPECT_EQ(_PD_Part(x, 1, 0, 2, /*step=*/2).data_ptr(), x.data_ptr());
  FLAGS_use_stride_kernel = false;
  at::Tensor copy;
  EXPECT_NO_THROW(copy = _PD_Part(x, 1, 0, 2, /*step=*/2));
  FLAGS_use_stride_kernel = true;
  EXPECT_TRUE(Close(copy, Make({2, 2}, at::kInt, {1, 3, 4, 6})));
}

TEST(Helpers, PerDim) {
  EXPECT_EQ(_PD_PerDim("stride", 3, 2, 1), (std::vector<int>{3, 3}));
  EXPECT_ANY_THROW(_PD_PerDim("stride", {1, 0}, 2, 1));
}

TEST(Helpers, Permute) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1, 2, 3, 4});
  EXPECT_TRUE(
      Close(_PD_Permute(x, {1, 0}), Make({2, 2}, at::kInt, {1, 3, 2, 4})));
}

TEST(Helpers, Pinned) {
  const at::Tensor x = Make({2}, at::kFloat, {1, 2});
  EXPECT_EQ(_PD_Pinned(x, {}).data_ptr(), x.data_ptr());
  const auto pinned = at::TensorOptions().pinned_memory(true);
#if defined(PADDLE_WITH_CUDA) || defined(PADDLE_WITH_HIP) || \
    defined(PADDLE_WITH_XPU)
  EXPECT_NE(_PD_Pinned(x, pinned).data_ptr(), x.data_ptr());
#else
  EXPECT_ANY_THROW(_PD_Pinned(x, pinned));
#endif
}

TEST(Helpers, Pooling) {
  const at::Tensor x = Make({1, 5}, at::kFloat, {1});
  EXPECT_EQ(_PD_Pooling("op", x, 1, 2, {}, 0, 1, false).sizes()[1], 2);
  EXPECT_EQ(_PD_Pooling("op", x, 1, 2, {}, 0, 1, true).sizes()[1], 3);
  EXPECT_ANY_THROW(_PD_Pooling("op", x, 1, 6, {}, 0, 1, false));
}

TEST(Helpers, Powers) {
  EXPECT_TRUE(
      Close(_PD_Powers(Make({1}, at::kInt, {3}), 3, /*increasing=*/false),
            Make({1, 3}, at::kLong, {9, 3, 1})));
}

TEST(Helpers, Quantile) {
  EXPECT_TRUE(Close(_PD_Quantile(Make({3}, at::kFloat, {3, NAN, 1}),
                                 Make({}, at::kFloat, {0.25}),
                                 std::nullopt,
                                 /*keepdim=*/false,
                                 "linear",
                                 /*skips_nan=*/true),
                    Make({}, at::kFloat, {1.5})));
}

TEST(Helpers, Rebind) {
  at::Tensor x = Make({2, 3}, at::kInt, {0});
  const at::Tensor handle = x;
  _PD_Rebind(&x, x.transpose(0, 1));
  EXPECT_EQ(handle.size(0), 3);
}

TEST(Helpers, ReducedSizes) {
  EXPECT_EQ(_PD_ReducedSizes({2, 3}, {0}, true), (std::vector<int64_t>{1, 3}));
  EXPECT_TRUE(_PD_ReducedSizes({2, 3}, {}, false).empty());
}

TEST(Helpers, Refuse) {
  const std::vector<at::Tensor> list = {Make({1}, at::kComplexFloat, {0})};
  const std::optional<at::ScalarType> type = at::kUInt16;
  EXPECT_NO_THROW(_PD_Refuse("op", kFloat8, list, type, at::Scalar(1)));
  EXPECT_ANY_THROW(_PD_Refuse("op", kComplex, list));
  EXPECT_ANY_THROW(_PD_Refuse("op", kUnsigned, type));
  EXPECT_ANY_THROW(_PD_Refuse("op", kUndefined, at::Tensor()));
  EXPECT_ANY_THROW(_PD_Refuse("op", kFloat8, at::dtype(at::kFloat8_e5m2)));
}

TEST(Helpers, Reshaped) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1, 2, 3, 4}).transpose(0, 1);
  EXPECT_TRUE(Close(_PD_Reshaped(x, {4}), Make({4}, at::kInt, {1, 3, 2, 4})));
}

TEST(Helpers, ResultType) {
  const at::Tensor half = Make({1}, at::kHalf, {1}),
                   whole = Make({1}, at::kInt, {1});
  EXPECT_EQ(_PD_ResultType(half, Make({}, at::kDouble, {1})), at::kHalf);
  EXPECT_EQ(_PD_ResultType(at::Scalar(0.5), whole), at::kFloat);
  EXPECT_EQ(_PD_ResultType({whole, half, at::Scalar(0.5)}), at::kHalf);
}

TEST(Helpers, Retyped) {
  const at::Tensor x = Make({1}, at::kFloat, {1});
  EXPECT_TRUE(
      Close(_PD_Retyped(x, at::kInt), Make({1}, at::kInt, {0x3F800000})));
  EXPECT_EQ(x.scalar_type(), at::kFloat);
}

TEST(Helpers, Rows) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1, 2, 3, 4});
  const _PD_Rows rows(x.sizes(), at::IntArrayRef{0});
  EXPECT_TRUE(Close(rows.of(x), Make({2, 2}, at::kInt, {1, 3, 2, 4})));
  EXPECT_TRUE(Close(rows.store(Make({2, 2}, at::kInt, {0}), rows.of(x)), x));
  EXPECT_TRUE(
      Close(rows.constant(7, at::kInt, true), Make({1, 2}, at::kInt, {7})));
}

TEST(Helpers, RunningExtreme) {
  const auto [values, indices] =
      _PD_RunningExtreme(Make({3}, at::kChar, {2, 1, 3}), 0, /*largest=*/true);
  EXPECT_TRUE(Close(values, Make({3}, at::kChar, {2, 2, 3})));
  EXPECT_TRUE(Close(indices, Make({3}, at::kLong, {0, 0, 2})));
}

TEST(Helpers, ScatterReduce) {
  EXPECT_TRUE(
      Close(_PD_ScatterReduce(Make({1, 2}, at::kFloat, {9}),
                              Make({1, 2}, at::kLong, {0})._PD_GetInner(),
                              Make({1, 2}, at::kFloat, {1, 2}),
                              "mean",
                              /*include_self=*/false),
            Make({1, 2}, at::kFloat, {1.5, 9})));
}

TEST(Helpers, SearchSorted) {
  EXPECT_TRUE(Close(_PD_SearchSorted(Make({2}, at::kFloat, {-1, 1}),
                                     Make({3}, at::kFloat, {-INFINITY, 0, NAN}),
                                     /*out_int32=*/false,
                                     /*right=*/false),
                    Make({3}, at::kLong, {0, 1, 2})));
}

TEST(Helpers, Selection) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1, 2, 3, 4});
  const _PD_Selection masked(x, {Make({2, 2}, at::kBool, {0, 1})});
  EXPECT_TRUE(Close(masked.read(), Make({2}, at::kInt, {2, 4})));
  _PD_Selection(x, 1, Make({1}, at::kLong, {0})).write(Make({}, at::kInt, {7}));
  EXPECT_TRUE(Close(x, Make({2, 2}, at::kInt, {7, 2, 7, 4})));
}

TEST(Helpers, Slice) {
  const at::Tensor x = Make({4}, at::kInt, {1, 2, 3, 4});
  EXPECT_TRUE(
      Close(_PD_Slice(x, 0, 1, 2, /*step=*/2), Make({2}, at::kInt, {2, 4})));
}

TEST(Helpers, SortKeys) {
  const auto x = Make({3}, at::kFloat, {-1, -0.0, NAN})._PD_GetInner();
  EXPECT_TRUE(Close(_PD_SortKeys(x, /*nan_is_last=*/true),
                    Make({3}, at::kInt, {-0x3F800000, 0, 0x7FC00000})));
}

TEST(Helpers, Sqrt) {
  const at::Tensor roots =
      _PD_Sqrt(Make({17}, at::kFloat, {1, INFINITY})._PD_GetInner());
  EXPECT_EQ(roots.data_ptr<float>()[0], 1);
  EXPECT_EQ(roots.data_ptr<float>()[1], INFINITY);
  EXPECT_EQ(roots.data_ptr<float>()[16], 1);
}

TEST(Helpers, SquareMatrices) {
  const _PD_SquareMatrices matrices("op", Make({3, 2, 2}, at::kFloat, {1}));
  EXPECT_EQ(matrices.sizes_with(Make({2, 5}, at::kFloat, {1})),
            (std::vector<int64_t>{3, 2, 5}));
  EXPECT_ANY_THROW(_PD_SquareMatrices("op", Make({3, 2}, at::kFloat, {1})));
}

TEST(Helpers, StorageOffset) {
  EXPECT_EQ(_PD_StorageOffset(_PD_View(Make({4}, at::kInt, {0}), {1}, {1}, 3)),
            3);
}

TEST(Helpers, Store) {
  at::Tensor target = Make({2}, at::kInt, {0});
  EXPECT_EQ(&_PD_Store(&target, Make({2}, at::kLong, {1, 2})), &target);
  EXPECT_TRUE(Close(target, Make({2}, at::kInt, {1, 2})));
  EXPECT_ANY_THROW(_PD_Store(&target, Make({2}, at::kFloat, {1})));
  EXPECT_ANY_THROW(_PD_Store(&target, Make({3}, at::kInt, {1})));
  const at::Tensor x = Make({2, 2}, at::kInt, {0});
  target = x.transpose(0, 1);
  _PD_Store(&target, Make({2, 2}, at::kInt, {1, 2, 3, 4}));
  EXPECT_TRUE(Close(x, Make({2, 2}, at::kInt, {1, 3, 2, 4})));
}

TEST(Helpers, StoreLoss) {
  at::Tensor out = Make({}, at::kDouble, {0});
  _PD_StoreLoss(&out, Make({2}, at::kFloat, {1, 3}), at::Reduction::Mean);
  EXPECT_TRUE(Close(out, Make({}, at::kDouble, {2})));
}

TEST(Helpers, StoreOut) {
  at::Tensor out = Make({0}, at::kInt, {});
  const at::Tensor result = Make({2}, at::kInt, {1, 2});
  EXPECT_ANY_THROW(_PD_StoreOut(&out, result, {out}));
  EXPECT_TRUE(Close(_PD_StoreOut(&out, result), result));
  const at::Tensor view = out.view({1, 2});
  _PD_Grow(out, 4096);
  out.data_ptr<int>()[0] = 7;
  EXPECT_TRUE(Close(view, Make({1, 2}, at::kInt, {7, 2})));
  EXPECT_ANY_THROW(_PD_Grow(at::from_blob(out.data_ptr(), {2}, at::kInt), 64));
}

TEST(Helpers, StorePacked) {
  at::Tensor out = Make({2, 2}, at::kFloat, {0}).transpose(0, 1);
  const at::Tensor result = Make({2, 2}, at::kFloat, {1, 2});
  _PD_StorePacked(&out, result, result);
  EXPECT_EQ(out.stride(1), 1);
  EXPECT_TRUE(Close(out, result));
}

TEST(Helpers, StrideKernels) {
  EXPECT_TRUE(_PD_HasStrideKernels());
}

TEST(Helpers, StridesLike) {
  EXPECT_EQ(_PD_StridesLike({2, 3}, {}), (std::vector<int64_t>{3, 1}));
  EXPECT_EQ(_PD_StridesLike({2, 3}, {{0, 1}, {1, 8}}),
            (std::vector<int64_t>{1, 2}));
}

TEST(Helpers, Taps) {
  const auto taps =
      _PD_Taps(Make({1}, at::kFloat, {0.5})._PD_GetInner(), /*cubic=*/true);
  EXPECT_EQ(taps.front().offset, -1);
  EXPECT_TRUE(Close(taps.front().weight, Make({1}, at::kFloat, {-0.09375})));
}

TEST(Helpers, Trapezoids) {
  EXPECT_TRUE(Close(
      _PD_Trapezoids(
          Make({3}, at::kInt, {1, 2, 3}), Make({3}, at::kInt, {0, 1, 3}), 0),
      Make({2}, at::kInt, {3, 10})));
}

TEST(Helpers, TriangleIndices) {
  EXPECT_TRUE(Close(_PD_TriangleIndices(2, 2, 0, {}, /*lower=*/true),
                    Make({2, 3}, at::kLong, {0, 1, 1, 0, 0, 1})));
}

TEST(Helpers, Sum) {
  const at::Tensor x = Make({100000, 2}, at::kFloat, {0.1});
  EXPECT_NEAR(
      at::Tensor(_PD_Sum(x, {0}, false)).data_ptr<float>()[1], 10000, 0.01);
  EXPECT_TRUE(
      Close(_PD_Sum(x, {1}, true), Make({100000, 1}, at::kFloat, {0.2})));
  EXPECT_TRUE(Close(_PD_Sum(Make({32, 1}, at::kHalf, {1}), {0}, false),
                    Make({1}, at::kHalf, {32})));
}

TEST(Helpers, SurelyFinite) {
  EXPECT_TRUE(_PD_SurelyFinite(Make({2}, at::kFloat, {1})._PD_GetInner()));
  EXPECT_FALSE(
      _PD_SurelyFinite(Make({2}, at::kDouble, {1, NAN})._PD_GetInner()));
}

TEST(Helpers, TypeOr) {
  EXPECT_EQ(_PD_TypeOr({}, at::kLong), at::kLong);
  EXPECT_EQ(_PD_TypeOr(at::kHalf, at::kLong), at::kHalf);
}

TEST(Helpers, Unary) {
  const at::Tensor x = Make({2, 2}, at::kChar, {-1, 2, -3, 4}).transpose(0, 1);
  const at::Tensor result = _PD_Unary("abs", at::kHalf, x, [](const auto& y) {
    return paddle::experimental::abs(y);
  });
  EXPECT_TRUE(Close(result, Make({2, 2}, at::kHalf, {1, 3, 2, 4})));
  EXPECT_EQ(result.strides().vec(), x.strides().vec());
}

TEST(Helpers, Under) {
  const at::Tensor x = Make({2, 2}, at::kInt, {1, 2, 3, 4});
  EXPECT_TRUE(Close(_PD_Under(x, Make({1, 1}, at::kLong, {0}), 0),
                    Make({2, 1}, at::kInt, {1, 3})));
  EXPECT_ANY_THROW(_PD_Under(x, Make({1, 3}, at::kLong, {0}), 0));
}

TEST(Helpers, Unsqueeze) {
  const at::Tensor x = Make({2}, at::kInt, {1, 2});
  EXPECT_TRUE(Close(_PD_Unsqueeze(x, 1), Make({2, 1}, at::kInt, {1, 2})));
}

TEST(Helpers, UpsampleNearest) {
  const at::Tensor x = Make({1, 1, 2}, at::kFloat, {2, 4});
  EXPECT_TRUE(Close(_PD_UpsampleNearest(x, {x, 3, {std::nullopt}}),
                    Make({1, 1, 3}, at::kFloat, {2, 2, 4})));
}

TEST(Helpers, Upsampling) {
  const at::Tensor x = Make({1, 1, 3}, at::kFloat, {1});
  const std::vector<double> factors = {1.5};
  const auto layer = _PD_Upsampling::of(x, 1, std::nullopt, factors);
  EXPECT_EQ(layer.to(0), 4);
  EXPECT_FALSE(layer.regular(/*align_corners=*/false));
}

TEST(Helpers, Variance) {
  EXPECT_TRUE(Close(_PD_Variance(Make({2}, at::kFloat, {1, 5}),
                                 std::nullopt,
                                 std::nullopt,
                                 /*keepdim=*/false,
                                 /*root=*/false,
                                 at::kFloat),
                    Make({}, at::kFloat, {8})));
}

TEST(Helpers, VarianceAndMean) {
  const auto [deviation, mean] =
      _PD_VarianceAndMean(Make({2}, at::kFloat, {1, 5}),
                          std::nullopt,
                          at::Scalar(0),
                          /*keepdim=*/false,
                          /*root=*/true);
  EXPECT_TRUE(Close(deviation, Make({}, at::kFloat, {2})));
  EXPECT_TRUE(Close(mean, Make({}, at::kFloat, {3})));
}

TEST(Helpers, VectorNorm) {
  EXPECT_TRUE(Close(_PD_VectorNorm(Make({2}, at::kHalf, {300, -400}),
                                   2,
                                   std::nullopt,
                                   /*keepdim=*/false),
                    Make({}, at::kHalf, {500})));
}

TEST(Helpers, View) {
  const at::Tensor x = Make({4}, at::kInt, {1, 2, 3, 4});
  const at::Tensor view = _PD_View(x, {2}, {2}, /*skipped=*/1);
  x.data_ptr<int>()[3] = 7;
  EXPECT_TRUE(Close(view, Make({2}, at::kInt, {2, 7})));
}

TEST(Helpers, ViewAs) {
  const at::Tensor x = Make({2, 3}, at::kInt, {0});
  EXPECT_EQ(_PD_ViewAs(x, {3, 2})->data_ptr(), x.data_ptr());
  EXPECT_FALSE(_PD_ViewAs(x.transpose(0, 1), {6}).has_value());
}

TEST(Helpers, Where) {
  const at::Tensor a = Make({}, at::kInt, {1}), b = Make({}, at::kInt, {2});
  EXPECT_TRUE(Close(_PD_Where(Make({2}, at::kBool, {1, 0}), a, b),
                    Make({2}, at::kInt, {1, 2})));
}

TEST(Helpers, WholeFmod) {
  EXPECT_TRUE(
      Close(_PD_WholeFmod(Make({2}, at::kInt, {-7, INT32_MIN})._PD_GetInner(),
                          Make({2}, at::kInt, {3, -1})._PD_GetInner()),
            Make({2}, at::kInt, {-1, 0})));
}

TEST(Helpers, Window) {
  const auto ramp = [](const auto&, const paddle::Tensor& steps, double span) {
    return paddle::experimental::scale(steps, 1 / span);
  };
  EXPECT_TRUE(Close(_PD_Window("op", 3, /*periodic=*/false, {}, ramp),
                    Make({3}, at::kFloat, {0, 0.5, 1})));
}

TEST(Helpers, WrapDim) {
  EXPECT_EQ(_PD_WrapDim(-1, 3), 2);
  EXPECT_EQ(_PD_WrapDim(-1, 0), 0);
  EXPECT_ANY_THROW(_PD_WrapDim(3, 3));
}

TEST(Helpers, WrapDims) {
  EXPECT_EQ(_PD_WrapDims(at::IntArrayRef{-1, 0}, 3), (std::vector<int>{2, 0}));
  EXPECT_ANY_THROW(_PD_WrapDims(at::IntArrayRef{-1, 2}, 3));
}
