// @flags -fopenmp
#include <ATen/Parallel.h>

#include <vector>

std::vector<int64_t> Owners(int64_t count, int64_t grain_size) {
  std::vector<int64_t> owners(count, -1);
  at::parallel_for(0, count, grain_size, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) owners[i] = at::get_thread_num();
  });
  return owners;
}

CASE(SplitsAsPyTorchDoes) {
  at::set_num_threads(3);
  SHOW(at::get_num_threads());
  SHOW(Owners(10, 0));
  SHOW(Owners(10, 6));
  SHOW(Owners(10, 10));
  SHOW(Owners(4, 1));
}

CASE(InnerLoopHasOneThread) {
  at::set_num_threads(2);
  std::vector<int64_t> last(2);
  at::parallel_for(0, 2, 1, [&](int64_t begin, int64_t) { last[begin] = Owners(8, 1).back(); });
  SHOW(last);
  SHOW(at::in_parallel_region());
}

CASE(ErrorCrossesThreads) {
  at::set_num_threads(3);
  SHOW(Says("index 8", [] {
    at::parallel_for(0, 9, 1, [](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        TORCH_CHECK(i != 8, "index ", i);
      }
    });
  }));
  SHOW(Owners(3, 1));
}

CASE(ReducesInOrder) {
  at::set_num_threads(3);
  SHOW(at::parallel_reduce(0, 7, 1, std::string(),
      [](int64_t begin, int64_t end, const std::string&) { return c10::str("(", begin, ",", end, ")"); },
      std::plus<std::string>()));
}
