// `tensor_split` of the rows.
// 沿行方向调用 `tensor_split`

// == vsplit.int
TORCH_CHECK(self.dim() >= 2 && sections != 0 && self.size(0) % sections == 0,
            "vsplit cannot split a tensor of size ",
            self.sizes(),
            " into ",
            sections,
            " equal parts");
return at::tensor_split(self, sections, 0);

// == vsplit.array
TORCH_CHECK(self.dim() >= 2,
            "vsplit requires a tensor with at least 2 dimensions");
return at::tensor_split(self, indices, 0);
