// `div`, rounding down.
// 以 `floor` 模式调用 `div`

// == *
return at::div(self, other, "floor");
