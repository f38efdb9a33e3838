#include <torch/serialize/tensor.h>
#include <torch/torch.h>

using namespace at;   // NOLINT
using namespace std;  // NOLINT

CASE(BringsThreadsAndTheStandardLibrary) {
  SHOW(torch::get_num_threads() >= 1);
  SHOW(TORCH_VERSION_MAJOR);
  priority_queue<tuple<float, int>> queue;
  queue.emplace(FLT_MAX, INT_MAX);
  SHOW(get<1>(queue.top()));
  const optional<Tensor> none = nullopt;
  SHOW(none.has_value());
  SHOW(max(sqrt(4.0), abs(-3.0)));
}
