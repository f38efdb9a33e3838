// PyTorch's gpuAtomic family. The device has no atomics on 8 and 16 bits, and the result of its
// half add is unreliable, so those swap the whole word that holds them.
#pragma once

namespace simt {

template <typename T>
using same_t = std::remove_cv_t<std::enable_if_t<true, T>>;

template <typename T, typename Change>
__aicore__ inline T atomic_update(T* address, Change change) {
  using Word = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  using Bits = std::conditional_t<sizeof(T) == 1, uint8_t,
                                  std::conditional_t<sizeof(T) == 2, uint16_t, Word>>;
  const size_t skipped = reinterpret_cast<size_t>(address) % sizeof(Word);
  Word* word = reinterpret_cast<Word*>(reinterpret_cast<char*>(address) - skipped);
  const Word others = ~(Word(Bits(~Word(0))) << (8 * skipped));
  for (Word seen = *word;;) {
    const T before = simt::bit_cast<T>(Bits(seen >> (8 * skipped)));
    const Word wanted = (seen & others) | Word(simt::bit_cast<Bits>(T(change(before)))) << (8 * skipped);
    const Word found = asc_atomic_cas(word, seen, wanted);
    if (found == seen) return before;
    seen = found;
  }
}

template <typename T>
__aicore__ inline T atomic_add(T* address, same_t<T> value) {
  if constexpr (sizeof(T) >= 4) {
    return asc_atomic_add(address, value);
  } else {
    return atomic_update(address, [=](T held) { return simt::number(held) + simt::number(value); });
  }
}

template <typename T>
__aicore__ inline T atomic_mul(T* address, same_t<T> value) {
  return atomic_update(address, [=](T held) { return simt::number(held) * simt::number(value); });
}

// A NaN wins, as in PyTorch.
template <typename T>
__aicore__ inline T atomic_max(T* address, same_t<T> value) {
  return atomic_update(address, [=](T held) { return simt::isnan(value) ? value : stl::max(held, value); });
}

template <typename T>
__aicore__ inline T atomic_min(T* address, same_t<T> value) {
  return atomic_update(address, [=](T held) { return simt::isnan(value) ? value : stl::min(held, value); });
}

// CUDA's fast path makes a half's add a 32-bit one, which `atomic_add` always does.
template <typename T, typename Index>
__aicore__ inline void fast_atomic_add(T* base, Index index, Index, same_t<T> value, bool = true) {
  atomic_add(base + index, value);
}

}  // namespace simt
