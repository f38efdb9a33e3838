// `logical_not` of `eq`.
// 对 `eq` 的结果调用 `logical_not`

// == *
return at::logical_not(at::eq(self, other));
