"""The counterparts of CUB's scans and sorts, in the emulator and against std's."""

import subprocess
import sys

import pytest

from tests.runners.ascend.test_emulator import built

PROGRAM = r"""#include "ascend/simt.h"
#include <numeric>
#include <random>
using namespace simt::algo;
extern "C" void emu_schedule(int, unsigned, unsigned);
std::mt19937 dice;
template <typename T> struct Array : Scratch<T> {
  explicit Array(int64_t count) : Scratch<T>(count) {}
  T& operator[](int64_t i) const { return this->get()[i]; }
};
template <typename T> T drawn() {
  const float odd[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0f, -0.0f};
  if constexpr (is_real<T>) return dice() % 4 ? int(dice() % 200 - 100) / 8.0f : odd[dice() % 6];
  else if constexpr (std::is_same_v<T, bool>) return dice() % 2;
  else return T(int64_t(dice() % 300 - 150) * (dice() % 2 ? 1 : 0x1234567890abcd));
}
// Each holds a map x -> a * x + b, and maps do not commute.
struct Then {
  __aicore__ uint32_t operator()(uint32_t f, uint32_t g) const {
    return (f >> 16) * (g >> 16) << 16 | ((g >> 16) * f + g) & 0xffff;
  }
};
void scans(int count) {
  Array<uint32_t> maps(count), joined(count);
  Array<int64_t> sums(count);
  for (int i = 0; i < count; ++i) sums[i] = maps[i] = dice() | 0x10000;
  inclusive_scan(maps.get(), joined.get(), Then(), count);
  exclusive_sum(sums.get(), sums.get(), count);
  uint32_t map = 0x10000;
  for (int64_t i = 0, sum = 0; i < count; sum += maps[i++]) {
    if (joined[i] != (map = Then()(map, maps[i])) || sums[i] != sum) return (void)printf("scan %d\n", count);
  }
}
struct Every { int stride, first; __aicore__ int operator[](int i) { return stride * (first + i); } };
template <typename Key> __global__ void sort_block(Key* keys, int64_t* values, int count, bool descending) {
  using Sort = BlockRadixSort<Key, 32, 4, int64_t>;
  __ubuf__ typename Sort::TempStorage storage;
  typename BlockLoad<Key, 32, 4>::TempStorage a; typename BlockLoad<int64_t, 32, 4>::TempStorage b;
  typename BlockStore<Key, 32, 4>::TempStorage c; typename BlockStore<int64_t, 32, 4>::TempStorage d;
  const auto padding = descending ? Traits<Key>::LOWEST_KEY : Traits<Key>::MAX_KEY;
  Key own[4]; int64_t with[4];
  BlockLoad<Key, 32, 4>(a).Load(keys, own, count, simt::bit_cast<Key>(padding));
  BlockLoad<int64_t, 32, 4>(b).Load(values, with, count, -1);
  descending ? Sort(storage).SortDescending(own, with) : Sort(storage).Sort(own, with);
  BlockStore<Key, 32, 4>(c).Store(keys, own, count);
  BlockStore<int64_t, 32, 4>(d).Store(values, with, count);
}
template <typename Key> void sorts(const char* name) {
  for (int turn = 0; turn < 6; ++turn) {
    const bool descending = turn % 2;
    const int length = turn < 2 ? 101 : turn < 4 ? 4200 : 70, count = length * (turn < 4 ? 1 : 5);
    Array<Key> keys(count), sorted(count);
    Array<int64_t> values(count), moved(count);
    std::vector<int64_t> wanted(count);
    for (int i = 0; i < count; ++i) sorted[i] = keys[i] = drawn<Key>(), wanted[i] = moved[i] = values[i] = i;
    if (turn < 2) sort_block<Key><<<1, 32>>>(sorted.get(), moved.get(), count, descending);
    else if (turn < 4) radix_sort_pairs(keys.get(), sorted.get(), values.get(), moved.get(), count, descending);
    else segmented_sort_pairs(keys.get(), sorted.get(), values.get(), moved.get(), count, 5, Every{length, 0}, Every{length, 1}, descending);
    for (auto first = wanted.begin(); first != wanted.end(); first += length) {
      std::stable_sort(first, first + length, [&](int64_t i, int64_t j) {
        const Key a = keys[descending ? j : i], b = keys[descending ? i : j];
        return a < b || (a == a && b != b);
      });
    }
    int wrong = 0;
    for (int i = 0; i < count; ++i) wrong += moved[i] != wanted[i] || memcmp(&sorted[i], &keys[wanted[i]], sizeof(Key));
    if (wrong) printf("sort %s %d\n", name, turn);
  }
}
void sorts_by_some_bits() {
  Array<int64_t> keys(50), sorted(50);
  for (int i = 0; i < 50; ++i) keys[i] = dice();
  radix_sort_keys(keys.get(), sorted.get(), 50, false, 2, 2 + get_num_bits(1024));
  std::stable_sort(keys.get(), keys.get() + 50, [](int64_t a, int64_t b) { return (a >> 2 & 2047) < (b >> 2 & 2047); });
  if (!std::equal(keys.get(), keys.get() + 50, sorted.get())) puts("some bits");
}
extern "C" __attribute__((visibility("default"))) void run() {
  for (int order = 0; order < 3; ++order) {
    emu_schedule(order, 1, order == 2 ? 1 : 65535);
    for (int count : {0, 1, 9, 1024, 1025, 5000}) scans(count);
    sorts<float>("float"); sorts<simt::BFloat16>("bfloat16"); sorts<int64_t>("int64"); sorts<bool>("bool");
    sorts_by_some_bits();
  }
  scans(1024 * 1026 + 3);
  puts("done");
}
"""  # noqa: E501


@pytest.mark.long
def test_scans_and_sorts_agree_with_std_in_every_thread_order(clang, tmp_path):
    assert built(clang, tmp_path / "csrc", PROGRAM) == []
    load = f"import ctypes; ctypes.CDLL('{tmp_path}/_C.so').run()"

    assert subprocess.check_output([sys.executable, "-c", load], text=True) == "done\n"
