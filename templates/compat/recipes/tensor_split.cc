// `slice` between the given places, or into nearly equal parts.
// 调用 `slice`，在给定位置切分或尽量均分

// == tensor_split.indices
std::vector<at::Tensor> parts;
int64_t start = 0;
for (int64_t end : indices) {
  parts.push_back(at::slice(self, dim, start, end));
  start = end;
}
parts.push_back(at::slice(self, dim, start));
return parts;

// == tensor_split.sections
TORCH_CHECK(self.dim() > 0,
            "tensor_split expected at least a 1-dimensional tensor");
TORCH_CHECK(
    sections > 0, "number of sections must be larger than 0, got ", sections);
const int64_t size = self.size(compat::_PD_WrapDim(dim, self.dim()));
std::vector<int64_t> ends;
for (int64_t i = 1; i < sections; ++i)
  ends.push_back(i * (size / sections) + std::min(i, size % sections));
return at::tensor_split(self, ends, dim);

// == tensor_split.tensor_indices_or_sections
const at::Tensor& given = tensor_indices_or_sections;
TORCH_CHECK(
    given.is_cpu() && given.scalar_type() == at::kLong && given.dim() <= 1,
    "tensor_split expected tensor_indices_or_sections to be a 0-dim or 1-dim "
    "tensor of long on the CPU");
if (given.dim() == 0)
  return at::tensor_split(self, *given.data_ptr<int64_t>(), dim);
std::vector<int64_t> ends;
for (int64_t i = 0; i < given.numel(); ++i)
  ends.push_back(given.data_ptr<int64_t>()[i * given.stride(0)]);
return at::tensor_split(self, ends, dim);
