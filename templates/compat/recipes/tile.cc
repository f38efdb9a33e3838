// `repeat`, where missing counts are 1.
// 调用 `repeat`，缺少的次数补 1

// == *
auto repeats = dims.vec();
while (static_cast<int64_t>(repeats.size()) < self.dim())
  repeats.insert(repeats.begin(), 1);
return self.repeat(repeats);
