// `randint`, with the input's dtype, device and layout unless told otherwise.
// 调用 `randint`，默认沿用输入的 dtype、设备与内存布局

// == randint_like.low_generator_dtype
const at::Tensor result =
    compat::_PD_EmptyLike(self, options.merge_memory_format(memory_format));
return compat::_PD_Copy(
    result, at::randint(low, high, self.sizes(), generator, result.options()));

// == randint_like.low_dtype
return at::randint_like(self, low, high, std::nullopt, options, memory_format);

// == randint_like.generator
return at::randint_like(self, 0, high, generator, options, memory_format);

// == randint_like
return at::randint_like(self, 0, high, std::nullopt, options, memory_format);

// == randint_like.Tensor_generator
TORCH_CHECK(high.is_cpu() && high.dim() == 0,
            "high must be a scalar tensor and on CPU");
const at::Scalar end(high._PD_GetInner());
compat::_PD_CheckFits(end, at::kLong);
return at::randint_like(
    self, 0, end.to<int64_t>(), generator, options, memory_format);

// == randint_like.Tensor
return at::randint_like(self, high, std::nullopt, options, memory_format);
