// The indices of `sort`.
// 返回 `sort` 的索引

// == argsort.stable
return std::get<1>(
    at::sort(self, std::optional<bool>(stable), dim, descending));

// == argsort
return std::get<1>(at::sort(self, dim, descending));
