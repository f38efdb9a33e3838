// `clamp`, from below only.
// 只指定下界调用 `clamp`

// == *
return at::clamp(self, min, std::nullopt);
