// Rounds a uniform double down. The dtype must hold both ends.
// 对均匀分布的 double 向下取整；dtype 必须能表示区间两端

// == randint.low_generator
TORCH_CHECK(!generator, "A generator is not supported now.");
TORCH_CHECK(low < high,
            "random_ expects 'from' to be less than 'to', but got from=",
            low,
            " >= to=",
            high);
const at::Tensor result = compat::_PD_Empty(size, options);
const auto type = result.scalar_type();
TORCH_CHECK((type != at::kBool || high <= 2) &&
                ((type != at::kBool && type != at::kByte) || low >= 0),
            "the range is out of bounds for ",
            type);
for (int64_t end : {low, high - 1}) compat::_PD_CheckFits(end, type);
TORCH_CHECK(std::max(std::fabs(low), std::fabs(high)) <= std::ldexp(1, 53),
            "A range beyond 2^53 is not supported now.");
if (result.numel() == 0) return result;
const auto drawn = at::rand(size, options.dtype(at::kDouble))._PD_GetInner();
return compat::_PD_Copy(
    result,
    paddle::experimental::scale(
        paddle::experimental::floor(
            paddle::experimental::scale(drawn, high - low)),
        1,
        /*bias=*/low));

// == randint.low
return at::randint(low, high, size, std::nullopt, options);

// == randint.generator
return at::randint(0, high, size, generator, options);

// == randint
return at::randint(0, high, size, std::nullopt, options);
