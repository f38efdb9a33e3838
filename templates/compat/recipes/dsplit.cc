// `tensor_split` of the third dim.
// 沿第三维调用 `tensor_split`

// == dsplit.int
TORCH_CHECK(self.dim() >= 3 && sections != 0 && self.size(2) % sections == 0,
            "dsplit cannot split a tensor of size ",
            self.sizes(),
            " into ",
            sections,
            " equal parts");
return at::tensor_split(self, sections, 2);

// == dsplit.array
return at::tensor_split(self, indices, 2);
