#include <ATen/ops/expand.h>
#include <c10/util/MaybeOwned.h>

#include <tuple>

namespace at {

inline c10::MaybeOwned<Tensor> expand_size(const Tensor& tensor, IntArrayRef sizes) {
  return c10::MaybeOwned<Tensor>::owned(tensor.sizes() == sizes ? Tensor(tensor) : tensor.expand(sizes));
}

inline c10::MaybeOwned<Tensor> expand_inplace(const Tensor& target, const Tensor& tensor) {
  return expand_size(tensor, target.sizes());
}

inline std::tuple<c10::MaybeOwned<Tensor>, c10::MaybeOwned<Tensor>> expand_outplace(const Tensor& a, const Tensor& b) {
  const auto sizes = infer_size(a.sizes(), b.sizes());
  return {expand_size(a, sizes), expand_size(b, sizes)};
}

inline std::tuple<c10::MaybeOwned<Tensor>, c10::MaybeOwned<Tensor>, c10::MaybeOwned<Tensor>> expand_outplace(const Tensor& a, const Tensor& b, const Tensor& c) {
  const auto sizes = infer_size(infer_size(a.sizes(), b.sizes()), c.sizes());
  return {expand_size(a, sizes), expand_size(b, sizes), expand_size(c, sizes)};
}

}  // namespace at
