// `unsqueeze` in front, up to two dims.
// 在最前面 `unsqueeze`，补足二维

// == atleast_2d
return self.dim() < 2 ? at::atleast_2d(at::unsqueeze(self, 0)) : self;

// == atleast_2d.Sequence
std::vector<at::Tensor> results;
for (const at::Tensor& tensor : tensors)
  results.push_back(at::atleast_2d(tensor));
return results;
