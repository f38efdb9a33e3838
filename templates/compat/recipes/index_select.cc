// Checks the indices, and takes any rank and dtype.
// 检查索引范围；支持任意维数与 dtype

// == *
dim = compat::_PD_WrapDim(dim, self.dim());
compat::_PD_CheckIndexType(index);
TORCH_CHECK(self.dim() > 0 || index.numel() == 1,
            "index_select(): Index to scalar can have only 1 value, got ",
            index.numel(),
            " value(s)");
if (self.numel() == 0) compat::_PD_CheckedIndex(index, self.size(dim));
const at::Tensor result = compat::_PD_Selection(self, dim, index).read();
return self.dim() == 0 ? compat::_PD_View(result, {}, {}) : result;

// == index_select.out
compat::_PD_CheckOutType(out, self.scalar_type());
compat::_PD_CheckNotExpanded(out);
compat::_PD_CheckNoOverlap(out, {self, index});
return compat::_PD_StoreOut(&out, at::index_select(self, dim, index));
