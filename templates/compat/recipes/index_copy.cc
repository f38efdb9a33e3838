// Writes whole slices of a clone.
// 拷贝输入后，按索引写入整片数据

// == *
dim = compat::_PD_WrapDim(dim, self.dim());
compat::_PD_CheckIndexType(index, /*takes_int=*/false);
compat::_PD_CheckSameType(self, source);
const at::Tensor result = compat::_PD_Clone(self);
const compat::_PD_Selection selection(result, dim, index);
TORCH_CHECK(compat::_PD_Indexable(source).sizes() == selection.sizes(),
            "index_copy_(): expected a source of size ",
            selection.sizes(),
            ", but got ",
            source.sizes());
selection.write(source);
return result;
