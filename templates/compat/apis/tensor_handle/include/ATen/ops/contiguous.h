// @swap `TORCH_CHECK(self.defined(), "contiguous: undefined tensor");` for ``
