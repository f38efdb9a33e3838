// `gt` the largest double.
// 与最大的 double 做 `gt` 比较

// == *
const compat::_PD_Compute compute({}, at::kDouble, {self});
return compute.pointwise_output(
    at::gt(compute.input(self), std::numeric_limits<double>::max()));
