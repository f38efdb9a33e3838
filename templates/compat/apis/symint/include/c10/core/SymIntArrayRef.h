namespace c10 {

// A SymInt is always a plain integer here, so the two lists lie alike in memory.
// @keep
inline IntArrayRef asIntArrayRefUnchecked(SymIntArrayRef sizes) {
  return {reinterpret_cast<const int64_t*>(sizes.data()), sizes.size()};
}

// @keep
inline SymIntArrayRef fromIntArrayRefSlow(IntArrayRef sizes) {
  return {reinterpret_cast<const SymInt*>(sizes.data()), sizes.size()};
}

// @keep
#define C10_AS_INTARRAYREF_SLOW(sizes) c10::asIntArrayRefUnchecked(sizes)

}  // namespace c10
