// The index may be smaller than the input, and is checked.
// index 可以小于输入的形状，并检查索引范围

// == *
dim = compat::_PD_WrapDim(dim, self.dim());
const at::Tensor result = compat::_PD_Empty(index.sizes(), self.options());
if (index.numel() == 0) return result;
compat::_PD_CheckIndexType(index);
const at::Tensor source = compat::_PD_Under(self, index, dim);
const compat::_PD_Rows rows(compat::_PD_Indexable(index).sizes(), dim);
const auto places = compat::_PD_CheckedIndex(
    rows.of(compat::_PD_Indexable(index)), source.size(dim));
const compat::_PD_Compute compute(
    {"take_along_axis"}, self.scalar_type(), {self});
rows.store(compat::_PD_Indexable(result),
           paddle::experimental::take_along_axis(
               compute.rounded(rows.of(source)), places, 1));
return result;

// == gather.out
const at::Tensor result = at::gather(self, dim, index, sparse_grad);
compat::_PD_CheckOutType(out, result.scalar_type());
compat::_PD_ResizeOut(&out, result);
compat::_PD_CheckNoOverlap(out, {self});
compat::_PD_CheckNoPartialOverlap(out, {index});
return compat::_PD_Store(&out, result);
