namespace c10 {

// @last
using IntList = ArrayRef<int64_t>;

}  // namespace c10
