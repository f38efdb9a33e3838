// The counterparts of the scans in PyTorch's `cuda::cub`. A block takes a tile. The totals of the
// tiles are scanned first, by the same code, so the order of the operations never varies.
// `T` is the type of a running total, which is float where the output is narrower.
#pragma once

namespace simt::algo {

constexpr int scan_threads = 128;
constexpr int scan_work = 8;
constexpr int scan_tile = scan_threads * scan_work;

constexpr bool scans_by_key() { return false; }

// Device memory for the length of a call. torch hands it out again only in the stream's order.
template <typename T>
class Scratch {
 public:
  explicit Scratch(int64_t count) : memory_(allocator()->allocate(count * sizeof(T))) {}
  T* get() const { return static_cast<T*>(memory_.get()); }

 private:
  c10::DataPtr memory_;
};

// It combines this thread's items, and gives any value where it has none.
template <typename T, typename Input, typename Op>
__aicore__ inline T fold_items(const Input* input, int64_t first, int64_t count, Op& op) {
  T total = first < count ? T(simt::load(input + first)) : T(0);
  for (int64_t at = first + 1; at < first + scan_work && at < count; ++at) {
    total = op(total, T(simt::load(input + at)));
  }
  return total;
}

// The last tile's total is never needed, so every tile here is full.
template <typename T, typename Input, typename Op>
__global__ __launch_bounds__(scan_threads) void tile_totals_kernel(
    Slice slice, const Input* input, T* totals, int64_t count, Pod<Op> op_pod) {
  using Scan = BlockScan<T, scan_threads>;
  __ubuf__ typename Scan::TempStorage storage;
  const int64_t tile = slice.block().x, first = tile * scan_tile + threadIdx.x * scan_work;
  T total;
  Scan(storage).InclusiveScan(fold_items<T>(input, first, count, op_pod.get()), total, op_pod.get());
  if (threadIdx.x == scan_threads - 1) totals[tile] = total;
}

// An exclusive scan starts from zero. `output` may be `input`.
template <bool Inclusive, typename T, typename Input, typename Output, typename Op>
__global__ __launch_bounds__(scan_threads) void tile_scan_kernel(
    Slice slice, const Input* input, Output* output, const T* totals, int64_t count,
    Pod<Op> op_pod) {
  using Scan = BlockScan<T, scan_threads>;
  __ubuf__ typename Scan::TempStorage storage;
  auto& op = op_pod.get();
  const int64_t tile = slice.block().x, first = tile * scan_tile + threadIdx.x * scan_work;
  T before;
  Scan(storage).ExclusiveScan(fold_items<T>(input, first, count, op), before, op);
  if (tile > 0) before = threadIdx.x == 0 ? totals[tile - 1] : T(op(totals[tile - 1], before));
  for (int64_t at = first; at < first + scan_work && at < count; ++at) {
    const T item = T(simt::load(input + at)), with_item = at == 0 ? item : T(op(before, item));
    if constexpr (Inclusive) {
      output[at] = with_item;
    } else {
      output[at] = at == 0 ? T(0) : before;
    }
    before = with_item;
  }
}

template <bool Inclusive, typename Input, typename Output, typename Op>
void scan(const Input* input, Output* output, Op op, int64_t count) {
  using T = at::opmath_type<Output>;
  if (count == 0) return;
  const int64_t full = (count - 1) / scan_tile;
  const Scratch<T> totals(full);
  if (full > 0) {
    for (Launch launch(full, scan_threads); launch.next();)
      tile_totals_kernel<T, Input, Op><<<launch.grid, launch.block, launch.bytes, launch.stream>>>(
          launch.slice, input, totals.get(), count, pod(op));
    scan<true>(totals.get(), totals.get(), op, full);
  }
  for (Launch launch(full + 1, scan_threads); launch.next();)
    tile_scan_kernel<Inclusive, T, Input, Output, Op>
        <<<launch.grid, launch.block, launch.bytes, launch.stream>>>(
            launch.slice, input, output, totals.get(), count, pod(op));
  SIMT_LAUNCH_CHECK();
}

template <typename Input, typename T, typename Op>
void inclusive_scan(const Input* input, T* output, Op op, int64_t count) {
  scan<true>(input, output, op, count);
}

template <typename T, typename Op>
void inclusive_deterministic_scan(const T* input, T* output, Op op, int64_t count) {
  scan<true>(input, output, op, count);
}

template <typename Input, typename T>
void inclusive_sum(const Input* input, T* output, int64_t count) {
  scan<true>(input, output, stl::plus<at::opmath_type<T>>(), count);
}

template <typename Input, typename T>
void exclusive_sum(const Input* input, T* output, int64_t count) {
  scan<false>(input, output, stl::plus<at::opmath_type<T>>(), count);
}

template <typename Flag>
void mask_exclusive_sum(const Flag* mask, int64_t* output, int64_t count) {
  exclusive_sum(reinterpret_cast<const bool*>(mask), output, count);
}

}  // namespace simt::algo
