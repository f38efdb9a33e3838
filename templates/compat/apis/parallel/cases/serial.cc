#include <ATen/Parallel.h>

CASE(VisitsEachIndexOnce) {
  std::vector<int> visits(10);
  at::parallel_for(2, 9, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) ++visits[i];
  });
  at::parallel_for(5, 5, 1, [&](int64_t, int64_t) { ++visits[0]; });
  at::parallel_for(5, 2, 1, [&](int64_t, int64_t) { ++visits[0]; });
  SHOW(visits);
}

CASE(Reduces) {
  const auto sum = [](int64_t begin, int64_t end) {
    return at::parallel_reduce(begin, end, at::internal::GRAIN_SIZE, int64_t{0},
        [](int64_t first, int64_t last, int64_t total) {
          for (int64_t i = first; i < last; ++i) total += i;
          return total;
        }, std::plus<int64_t>());
  };
  SHOW(sum(0, 100000));
  SHOW(sum(3, 3));
  SHOW(at::divup(7, 2));
}

CASE(CountsThreads) {
  SHOW(at::get_num_threads() >= 1);
  SHOW(at::get_thread_num());
  SHOW(at::in_parallel_region());
  TRY(at::set_num_threads(0));
  TRY(at::parallel_for(0, 4, 1, [](int64_t, int64_t) { AT_ERROR("inside"); }));
}
