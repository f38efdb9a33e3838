// `dot`, with the first vector conjugated.
// 对第一个向量取共轭后调用 `dot`

// == *
return at::dot(at::conj(self), other);
