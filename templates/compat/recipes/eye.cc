// Fills the diagonal of `zeros`.
// 在 `zeros` 的对角线上填充 1

// == eye.m
const at::Tensor result = at::zeros({n, m}, options);
compat::_PD_Fill(compat::_PD_View(result, {std::min(n, m)}, {m + 1}),
                 at::Scalar(1));
return result;

// == eye
return at::eye(n, n, options);
