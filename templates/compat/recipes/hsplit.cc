// `tensor_split` of the columns.
// 沿列方向调用 `tensor_split`

// == hsplit.int
const int64_t dim = self.dim() == 1 ? 0 : 1;
TORCH_CHECK(
    self.dim() >= 1 && sections != 0 && self.size(dim) % sections == 0,
    "hsplit cannot split a tensor of size ",
    self.sizes(),
    " into ",
    sections,
    " equal parts");
return at::tensor_split(self, sections, dim);

// == hsplit.array
return at::tensor_split(self, indices, self.dim() == 1 ? 0 : 1);
