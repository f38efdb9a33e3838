// The counterparts of the sorts in PyTorch's `cuda::cub`: a stable radix sort, from the lowest
// digit up. A warp takes a tile. In each pass the warps count their tiles' digits, a scan turns
// the counts into places, and the warps move their items there.
#pragma once

namespace simt::algo {

constexpr int sort_warps = 4;
constexpr int sort_tile = 1024;
constexpr int digit_bits = 8;
constexpr int digits = 1 << digit_bits;

// One array in equal tiles. Its counts are scanned digit by digit.
struct EqualTiles {
  int64_t tiles, items;

  __aicore__ int64_t begin(int64_t tile) { return tile * sort_tile; }
  __aicore__ int64_t end(int64_t tile) { return stl::min(begin(tile) + sort_tile, items); }
  __aicore__ int64_t slot(int64_t tile, int digit) { return digit * tiles + tile; }
  __aicore__ int64_t base(int64_t, const int64_t*) { return 0; }
};

// Each segment is one tile, so this is fast only where there are many segments.
template <typename Offsets>
struct SegmentTiles {
  int64_t tiles;
  Offsets begins, ends;

  __aicore__ int64_t begin(int64_t tile) { return begins[tile]; }
  __aicore__ int64_t end(int64_t tile) { return ends[tile]; }
  __aicore__ int64_t slot(int64_t tile, int digit) { return tile * digits + digit; }
  __aicore__ int64_t base(int64_t tile, const int64_t* places) {
    return begin(tile) - places[slot(tile, 0)];
  }
};

struct Digit {
  int shift, mask;
  bool descending;

  template <typename Key>
  __aicore__ int of(Key key) const {
    return sort_bits(key, descending) >> shift & mask;
  }
};

template <typename Key, typename Tiles>
__global__ __launch_bounds__(sort_warps * 32) void count_digits_kernel(
    Slice slice, const Key* keys, int64_t* counts, Pod<Tiles> tiles_pod, Digit digit) {
  __ubuf__ uint32_t counted[sort_warps][digits];
  auto& tiles = tiles_pod.get();
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int64_t tile = int64_t(slice.block().x) * sort_warps + warp;
  const bool busy = tile < tiles.tiles;
  for (int d = lane; d < digits; d += 32) counted[warp][d] = 0;
  asc_syncthreads();
  if (busy) {
    for (int64_t at = tiles.begin(tile) + lane, end = tiles.end(tile); at < end; at += 32) {
      asc_atomic_add(&counted[warp][digit.of(simt::load(keys + at))], 1u);
    }
  }
  asc_syncthreads();
  for (int d = lane; busy && d < digits; d += 32) counts[tiles.slot(tile, d)] = counted[warp][d];
}

template <typename Key, typename Value, typename Tiles>
__global__ __launch_bounds__(sort_warps * 32) void move_items_kernel(
    Slice slice, const Key* keys, Key* new_keys, const Value* values, Value* new_values,
    const int64_t* places, Pod<Tiles> tiles_pod, Digit digit) {
  __ubuf__ uint32_t moved[sort_warps][digits];
  auto& tiles = tiles_pod.get();
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int64_t tile = int64_t(slice.block().x) * sort_warps + warp;
  for (int d = lane; d < digits; d += 32) moved[warp][d] = 0;
  asc_syncthreads();
  if (tile >= tiles.tiles) return;
  const int64_t base = tiles.base(tile, places), end = tiles.end(tile);
  for (int64_t row = tiles.begin(tile); row < end; row += 32) {
    const bool present = row + lane < end;
    const Key key = simt::load(keys + (present ? row + lane : row));
    const int own = digit.of(key);
    uint32_t peers = asc_ballot(present);
    for (int bit = 1; bit <= digit.mask; bit *= 2) {
      const uint32_t with_bit = asc_ballot(own & bit);
      peers &= own & bit ? with_bit : ~with_bit;
    }
    // The first lane with this digit takes room for all its peers.
    const int rank = __popc(peers & lanes_below());
    uint32_t before = 0;
    if (present && rank == 0) before = asc_atomic_add(&moved[warp][own], uint32_t(__popc(peers)));
    before = asc_shfl(before, __ffs(int32_t(peers)) - 1);
    if (present) {
      const int64_t place = base + places[tiles.slot(tile, own)] + before + rank;
      new_keys[place] = key;
      if (values) new_values[place] = values[row + lane];
    }
  }
}

// Without `values`, only the keys are sorted. Without `sorted_keys`, only the values are kept.
template <typename Key, typename Value, typename Tiles>
void radix_sort(const Key* keys, Key* sorted_keys, const Value* values, Value* sorted_values,
                int64_t count, Tiles tiles, bool descending, int begin_bit, int end_bit) {
  if (count == 0) return;
  const Scratch<Key> spare_keys(count), unwanted_keys(sorted_keys ? 0 : count);
  const Scratch<Value> spare_values(values ? count : 0);
  const Scratch<int64_t> places(tiles.tiles * digits);
  Key* const key_sides[] = {sorted_keys ? sorted_keys : unwanted_keys.get(), spare_keys.get()};
  Value* const value_sides[] = {sorted_values, spare_values.get()};
  const int64_t blocks = (tiles.tiles + sort_warps - 1) / sort_warps;
  // The passes take turns between the two sides, so that the last one writes the result.
  int passes_left = std::max(1, (end_bit - begin_bit + digit_bits - 1) / digit_bits);
  for (int shift = begin_bit; passes_left--; shift += digit_bits) {
    const Digit digit{shift, (1 << std::min(digit_bits, end_bit - shift)) - 1, descending};
    Key* const new_keys = key_sides[passes_left % 2];
    Value* const new_values = value_sides[passes_left % 2];
    for (Launch launch(blocks, sort_warps * 32); launch.next();)
      count_digits_kernel<Key, Tiles><<<launch.grid, launch.block, launch.bytes, launch.stream>>>(
          launch.slice, keys, places.get(), pod(tiles), digit);
    exclusive_sum(places.get(), places.get(), tiles.tiles * digits);
    for (Launch launch(blocks, sort_warps * 32); launch.next();)
      move_items_kernel<Key, Value, Tiles>
          <<<launch.grid, launch.block, launch.bytes, launch.stream>>>(
              launch.slice, keys, new_keys, values, new_values, places.get(), pod(tiles), digit);
    keys = new_keys;
    values = values ? new_values : nullptr;
  }
  SIMT_LAUNCH_CHECK();
}

template <typename Key, typename Value>
void radix_sort_pairs(const Key* keys, Key* sorted_keys, const Value* values, Value* sorted_values,
                      int64_t count, bool descending = false, int64_t begin_bit = 0,
                      int64_t end_bit = 8 * sizeof(Key)) {
  // Values are only moved, so all types of one size share their kernels.
  using Bits = bits_t<sizeof(Value)>;
  static_assert(sizeof(Bits) == sizeof(Value), "a value must have 1, 2, 4 or 8 bytes");
  const EqualTiles tiles{(count + sort_tile - 1) / sort_tile, count};
  radix_sort(keys, sorted_keys, reinterpret_cast<const Bits*>(values),
             reinterpret_cast<Bits*>(sorted_values), count, tiles, descending, begin_bit, end_bit);
}

template <typename Key>
void radix_sort_keys(const Key* keys, Key* sorted_keys, int64_t count, bool descending = false,
                     int64_t begin_bit = 0, int64_t end_bit = 8 * sizeof(Key)) {
  radix_sort_pairs<Key, int64_t>(keys, sorted_keys, nullptr, nullptr, count, descending, begin_bit,
                                 end_bit);
}

template <typename Key, typename Value, typename Offsets>
void segmented_sort_pairs(const Key* keys, Key* sorted_keys, const Value* values,
                          Value* sorted_values, int64_t count, int64_t segments, Offsets begins,
                          Offsets ends, bool descending = false, int64_t begin_bit = 0,
                          int64_t end_bit = 8 * sizeof(Key)) {
  const SegmentTiles<Offsets> tiles{segments, begins, ends};
  radix_sort(keys, sorted_keys, values, sorted_values, count, tiles, descending, begin_bit, end_bit);
}

inline int get_num_bits(uint64_t largest) { return 64 - __builtin_clzll(largest | 1); }

// Thrust's sort by key, where the source runs it on the host.
constexpr struct OnHost {
} host;

template <typename Key, typename Value, typename Less>
void stable_sort_by_key(OnHost, Key* first, Key* last, Value* values, Less less) {
  std::vector<std::pair<Key, Value>> pairs;
  for (Key* key = first; key != last; ++key) pairs.emplace_back(*key, values[key - first]);
  std::stable_sort(pairs.begin(), pairs.end(),
                   [&](const auto& a, const auto& b) { return less(a.first, b.first); });
  for (const auto& pair : pairs) std::tie(*first++, *values++) = pair;
}

}  // namespace simt::algo
