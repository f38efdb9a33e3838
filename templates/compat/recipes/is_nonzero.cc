// Tests the one element, through `item`.
// 通过 `item` 判断唯一的元素是否非零

// == *
TORCH_CHECK(self.numel() == 1,
            "Boolean value of Tensor with ",
            self.numel(),
            " values is ambiguous");
return at::Tensor(
           compat::_PD_Cast(compat::_PD_Reshaped(self, {1}), at::kBool))
    .item()
    .to<bool>();
