// `clamp`, from above only.
// 只指定上界调用 `clamp`

// == *
return at::clamp(self, std::nullopt, max);
