// `unsqueeze` of a 0-dim tensor.
// 对 0 维 tensor 调用 `unsqueeze`

// == atleast_1d
return self.dim() == 0 ? at::unsqueeze(self, 0) : self;

// == atleast_1d.Sequence
std::vector<at::Tensor> results;
for (const at::Tensor& tensor : tensors)
  results.push_back(at::atleast_1d(tensor));
return results;
