// `atleast_2d`, then `unsqueeze` at the end.
// 先 `atleast_2d`，再在末尾 `unsqueeze`

// == atleast_3d
return self.dim() < 3 ? at::unsqueeze(at::atleast_2d(self), -1) : self;

// == atleast_3d.Sequence
std::vector<at::Tensor> results;
for (const at::Tensor& tensor : tensors)
  results.push_back(at::atleast_3d(tensor));
return results;
