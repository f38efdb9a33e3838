// A view. `dims` must name every dim once.
// 返回视图；`dims` 必须恰好包含每个维度一次

// == *
TORCH_CHECK(static_cast<int64_t>(dims.size()) == self.dim(),
            "permute needs ",
            self.dim(),
            " dims, but got ",
            dims.size());
return compat::_PD_Permute(self, compat::_PD_WrapDims(dims, self.dim()));
