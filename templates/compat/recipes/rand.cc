// Draws a double and cuts it down to the dtype, so that rounding never gives 1.
// 以 double 采样后向下截断到目标 dtype，因此不会因舍入而取到 1

// == rand.generator
TORCH_CHECK(!generator, "A generator is not supported now.");
const at::Tensor result = compat::_PD_Empty(size, options);
const auto type = result.scalar_type();
compat::_PD_CheckFloating("rand", type);
if (result.numel() == 0) return result;
const int digits = type == at::kBFloat16 ? 8
                   : type == at::kHalf   ? 11
                   : type == at::kFloat  ? 24
                                         : 53;
const auto steps = paddle::experimental::uniform({result.numel()},
                                                 phi::DataType::FLOAT64,
                                                 0,
                                                 std::ldexp(1, digits),
                                                 /*seed=*/0,
                                                 options._PD_GetPlace());
return compat::_PD_Copy(
    result,
    compat::_PD_Reshaped(
        paddle::experimental::scale(paddle::experimental::floor(steps),
                                    std::ldexp(1, -digits)),
        size));

// == rand
return at::rand(size, std::nullopt, options);
