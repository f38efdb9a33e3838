// `lt` the least double.
// 与最小的 double 做 `lt` 比较

// == *
const compat::_PD_Compute compute({}, at::kDouble, {self});
return compute.pointwise_output(
    at::lt(compute.input(self), std::numeric_limits<double>::lowest()));
