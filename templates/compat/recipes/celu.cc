// `elu`, with the input scaled by 1 / alpha.
// 将输入缩放 1 / alpha 后调用 `elu`

// == *
TORCH_CHECK(alpha.to<double>() != 0,
            "ZeroDivisionError: alpha cannot be 0 for CELU");
return at::elu(self, alpha, 1, 1 / alpha.to<double>());
