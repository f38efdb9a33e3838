// The counterparts of CUB's block-wide classes. A block has one dimension, all its threads make
// each call, and a barrier must stand between two uses of one `TempStorage`.
#pragma once

// CUDA's takes an int too, for which the SDK's two forms are equally good.
template <typename T, typename = std::enable_if_t<std::is_same_v<T, int32_t>>>
__aicore__ inline int __popc(T bits) {
  return __popc(uint32_t(bits));
}

namespace simt {

__aicore__ inline int lane_id() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % warpSize;
}
__aicore__ inline uint32_t lanes_below() { return (1u << lane_id()) - 1; }
__aicore__ inline uint32_t lanes_up_to() { return lanes_below() << 1 | 1; }

template <size_t Bytes>
using bits_t = std::conditional_t<
    Bytes == 1, uint8_t,
    std::conditional_t<Bytes == 2, uint16_t, std::conditional_t<Bytes == 4, uint32_t, uint64_t>>>;

// The SDK shuffles only a few types.
template <typename T>
__aicore__ inline T shuffle_up(T value, uint32_t delta) {
  using Bits = bits_t<sizeof(T)>;
  using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  return simt::bit_cast<T>(Bits(asc_shfl_up(Word(simt::bit_cast<Bits>(value)), delta)));
}

}  // namespace simt

namespace simt::algo {

template <typename T>
inline constexpr bool is_real = std::is_floating_point_v<T> || is_narrow<T>;

// An unsigned number that orders keys as torch does: both zeros are equal, and NaN is the largest.
template <typename Key>
__aicore__ inline bits_t<sizeof(Key)> sort_bits(Key key, bool descending) {
  using Bits = bits_t<sizeof(Key)>;
  constexpr Bits sign = Bits(1) << (8 * sizeof(Key) - 1), all = Bits(~Bits(0));
  Bits bits = simt::bit_cast<Bits>(key);
  if constexpr (is_real<Key>) {
    const float value = key;
    bits = simt::isnan(value) ? all : value < 0 ? Bits(~bits) : Bits(bits | sign);
  } else if constexpr (std::is_signed_v<Key>) {
    bits ^= sign;
  }
  return descending ? Bits(~bits) : bits;
}

// The bits of the keys that sort first and last.
template <typename Key>
struct Traits {
  using UnsignedBits = bits_t<sizeof(Key)>;

  static constexpr UnsignedBits lowest() {
    if constexpr (is_narrow<Key>) {
      return stl::numeric_limits<Key>::infinity_ | 0x8000;
    } else if constexpr (is_real<Key>) {
      return 0xff800000;
    } else {
      return std::numeric_limits<Key>::lowest();
    }
  }
  static constexpr UnsignedBits highest() {
    if constexpr (is_real<Key>) {
      return UnsignedBits(~UnsignedBits(0)) >> 1;
    } else {
      return std::numeric_limits<Key>::max();
    }
  }
  static constexpr UnsignedBits LOWEST_KEY = lowest(), MAX_KEY = highest();
};

// CUB needs its own types for half and bfloat16. These classes take ours.
namespace detail {
template <typename T>
struct cuda_type {
  using type = T;
};
}  // namespace detail

template <typename T, int Threads>
class BlockScan {
  static_assert(Threads % 32 == 0, "a scan needs whole warps");

 public:
  struct TempStorage {
    T of_warp[Threads / 32];
  };

  __aicore__ explicit BlockScan(TempStorage& storage) : storage_(storage) {}

  template <typename Op>
  __aicore__ void InclusiveScan(T value, T& result, Op op) {
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (int delta = 1; delta < 32; delta *= 2) {
      const T earlier = simt::shuffle_up(value, delta);
      if (lane >= delta) value = op(earlier, value);
    }
    if (lane == 31) storage_.of_warp[warp] = value;
    asc_syncthreads();
    result = warp == 0 ? value : T(op(of_warps(warp, op), value));
  }

  // The first thread's result has no meaning.
  template <typename Op>
  __aicore__ void ExclusiveScan(T value, T& result, Op op) {
    InclusiveScan(value, result, op);
    result = simt::shuffle_up(result, 1);
    if (threadIdx.x % 32 == 0) result = of_warps(threadIdx.x / 32, op);
  }

  __aicore__ void InclusiveSum(T value, T& result) { InclusiveScan(value, result, stl::plus<T>()); }

  __aicore__ void ExclusiveSum(T value, T& result) {
    ExclusiveScan(value, result, stl::plus<T>());
    if (threadIdx.x == 0) result = T(0);
  }

  __aicore__ void ExclusiveSum(T value, T& result, T& total) {
    ExclusiveSum(value, result);
    total = of_warps(Threads / 32, stl::plus<T>());
  }

 private:
  template <typename Op>
  __aicore__ T of_warps(int count, Op op) const {
    T total = storage_.of_warp[0];
    for (int warp = 1; warp < count; ++warp) total = op(total, storage_.of_warp[warp]);
    return total;
  }

  TempStorage& storage_;
};

// Each thread has `Items` neighbours. CUB's algorithms differ only in speed, and here they are one.
enum BlockLoadAlgorithm { BLOCK_LOAD_DIRECT, BLOCK_LOAD_TRANSPOSE };
enum BlockStoreAlgorithm { BLOCK_STORE_DIRECT, BLOCK_STORE_TRANSPOSE };

template <typename T, int Threads, int Items, BlockLoadAlgorithm = BLOCK_LOAD_DIRECT>
struct BlockLoad {
  struct TempStorage {};

  __aicore__ explicit BlockLoad(TempStorage&) {}

  template <typename Input>
  __aicore__ void Load(Input input, T (&items)[Items], int count, T padding) {
    for (int i = 0, at = threadIdx.x * Items; i < Items; ++i, ++at) {
      items[i] = at < count ? T(input[at]) : padding;
    }
  }
};

template <typename T, int Threads, int Items, BlockStoreAlgorithm = BLOCK_STORE_DIRECT>
struct BlockStore {
  struct TempStorage {};

  __aicore__ explicit BlockStore(TempStorage&) {}

  template <typename Output>
  __aicore__ void Store(Output output, T (&items)[Items], int count) {
    for (int i = 0, at = threadIdx.x * Items; i < Items && at < count; ++i, ++at) {
      output[at] = items[i];
    }
  }
};

// It is stable, as CUB's is, but it merges: each round joins pairs of sorted runs, and an item
// finds its new place by a binary search of the other run.
template <typename Key, int Threads, int Items, typename Value>
class BlockRadixSort {
  static constexpr int size = Threads * Items;
  static_assert((size & (size - 1)) == 0, "the number of items must be a power of two");

 public:
  struct TempStorage {
    Key keys[size];
    Value values[size];
  };

  __aicore__ explicit BlockRadixSort(TempStorage& storage) : storage_(storage) {}

  __aicore__ void Sort(Key (&keys)[Items], Value (&values)[Items]) { sort(keys, values, false); }
  __aicore__ void SortDescending(Key (&keys)[Items], Value (&values)[Items]) {
    sort(keys, values, true);
  }

 private:
  __aicore__ void sort(Key (&keys)[Items], Value (&values)[Items], bool descending) {
    const int first = threadIdx.x * Items;
    int places[Items];
    for (int i = 0; i < Items; ++i) places[i] = first + i;
    for (int run = 1; run < size; run *= 2) {
      for (int i = 0; i < Items; ++i) storage_.keys[places[i]] = keys[i];
      asc_syncthreads();
      for (int i = 0; i < Items; ++i) places[i] = merged(places[i], keys[i], run, descending);
      asc_syncthreads();
    }
    for (int i = 0; i < Items; ++i) {
      storage_.keys[places[i]] = keys[i];
      storage_.values[places[i]] = values[i];
    }
    asc_syncthreads();
    for (int i = 0; i < Items; ++i) {
      keys[i] = storage_.keys[first + i];
      values[i] = storage_.values[first + i];
    }
  }

  // Among equal keys, those of the left run stay in front.
  __aicore__ int merged(int place, Key key, int run, bool descending) const {
    const auto own = sort_bits(key, descending);
    const bool in_right = place & run;
    const int other = (place ^ run) & -run;
    int low = 0, high = run;
    while (low < high) {
      const int middle = (low + high) / 2;
      const auto theirs = sort_bits(storage_.keys[other + middle], descending);
      if (in_right ? theirs <= own : theirs < own) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return (place & ~run) + low;
  }

  TempStorage& storage_;
};

}  // namespace simt::algo
