#pragma once

#include <c10/macros/Macros.h>
#include <c10/util/Exception.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <exception>
#include <thread>
#include <utility>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace at {

inline int64_t divup(int64_t x, int64_t y) { return (x + y - 1) / y; }

namespace internal {

constexpr int64_t GRAIN_SIZE = 32768;

C10_API inline std::atomic<int>& _PD_ThreadCount() {
  static std::atomic<int> count = [] {
    const char* text = std::getenv("OMP_NUM_THREADS");
    const int asked = text ? std::atoi(text) : 0;
    const int cores = static_cast<int>(std::thread::hardware_concurrency());
    return asked > 0 ? asked : std::max(cores, 1);
  }();
  return count;
}

// The part of a parallel loop that this thread runs, or -1 outside of one.
C10_API inline int& _PD_ThreadPart() {
  static thread_local int part = -1;
  return part;
}

// As in PyTorch, a loop has threads only in code that is built with OpenMP.
// Each thread gets one part, and the parts have PyTorch's bounds, so that a
// reduction rounds alike.
template <typename F>
inline void _PD_RunParts(int64_t begin, int64_t end, int64_t grain_size,
                         [[maybe_unused]] int threads, const F& run) {
  TORCH_CHECK(grain_size >= 0, "grain_size must not be negative");
  if (begin >= end) return;
#ifdef _OPENMP
  const int64_t most = divup(end - begin, std::max<int64_t>(grain_size, 1));
  if (most > 1 && threads > 1 && !omp_in_parallel()) {
    const int64_t size = divup(end - begin, std::min<int64_t>(threads, most));
    const int parts = static_cast<int>(divup(end - begin, size));
    std::exception_ptr error;
#pragma omp parallel for num_threads(parts) schedule(static, 1)
    for (int part = 0; part < parts; ++part) {
      const int64_t first = begin + part * size;
      const int outer = std::exchange(_PD_ThreadPart(), part);
      try {
        run(part, first, std::min(end, first + size));
      } catch (...) {
#pragma omp critical(pd_parallel_error)
        if (!error) error = std::current_exception();
      }
      _PD_ThreadPart() = outer;
    }
    if (error) std::rethrow_exception(error);
    return;
  }
#endif
  struct Restore {
    int outer;
    ~Restore() { _PD_ThreadPart() = outer; }
  } restore{_PD_ThreadPart()};
  if (restore.outer > 0) _PD_ThreadPart() = 0;
  run(-1, begin, end);
}

}  // namespace internal

inline void init_num_threads() {}
inline int get_num_threads() { return internal::_PD_ThreadCount(); }
inline int get_thread_num() { return std::max(internal::_PD_ThreadPart(), 0); }
inline bool in_parallel_region() { return internal::_PD_ThreadPart() >= 0; }

inline void set_num_threads(int count) {
  TORCH_CHECK(count > 0, "Expected positive number of threads");
  internal::_PD_ThreadCount() = count;
}

template <typename F>
inline void parallel_for(const int64_t begin, const int64_t end,
                         const int64_t grain_size, const F& f) {
  internal::_PD_RunParts(begin, end, grain_size, get_num_threads(),
      [&](int, int64_t first, int64_t last) { f(first, last); });
}

template <typename scalar_t, typename F, typename SF>
inline scalar_t parallel_reduce(const int64_t begin, const int64_t end,
                                const int64_t grain_size, const scalar_t ident,
                                const F& f, const SF& sf) {
  const int threads = get_num_threads();
  // Threads cannot share a vector of bools, which packs them.
  std::deque<scalar_t> results(threads, ident);
  bool whole = begin >= end;
  internal::_PD_RunParts(begin, end, grain_size, threads,
      [&](int part, int64_t first, int64_t last) {
        if (part < 0) whole = true;
        results[std::max(part, 0)] = f(first, last, ident);
      });
  if (whole) return results[0];
  scalar_t result = ident;
  for (const scalar_t& partial : results) result = sf(result, partial);
  return result;
}

}  // namespace at
