// A view, with the windows in a new last dim.
// 返回视图，滑动窗口位于新增的最后一维

// == *
dimension = compat::_PD_WrapDim(dimension, self.dim());
auto sizes = self.sizes().vec(), strides = self.strides().vec();
const int64_t length = sizes.empty() ? 1 : sizes[dimension];
TORCH_CHECK(0 <= size && size <= length,
            "maximum size for tensor at dimension ",
            dimension,
            " is ",
            length,
            " but size is ",
            size);
TORCH_CHECK(step > 0, "step is ", step, " but must be > 0");
strides.push_back(sizes.empty() ? 1 : strides[dimension]);
if (!sizes.empty()) {
  sizes[dimension] = (length - size) / step + 1;
  strides[dimension] *= step;
}
sizes.push_back(size);
return compat::_PD_View(self, sizes, strides);
