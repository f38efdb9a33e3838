// The values of `sort` along the first dim.
// 沿第一维调用 `sort`，返回排序后的值

// == *
return std::get<0>(at::sort(self, 0));
