// Loads and stores of a dtype that is known only at run time.
#pragma once

namespace simt {

#define SIMT_CASTABLE(_)                                                                    \
  _(Bool) _(Byte) _(Char) _(Short) _(Int) _(Long) _(UInt16) _(UInt32) _(UInt64) _(Half)     \
  _(BFloat16) _(Float) _(Float8_e5m2) _(Float8_e4m3fn) _(Float8_e5m2fnuz) _(Float8_e4m3fnuz)

template <typename T>
__aicore__ inline T fetch_and_cast(c10::ScalarType type, const void* address) {
  switch (type) {
#define SIMT_FETCH(Name)      \
  case c10::ScalarType::Name: \
    return simt::convert<T>(simt::load<device_t<c10::ScalarType::Name>>(address));
    SIMT_CASTABLE(SIMT_FETCH)
#undef SIMT_FETCH
    default:
      return T(0);
  }
}

template <typename T>
__aicore__ inline void cast_and_store(c10::ScalarType type, void* address, T value) {
  switch (type) {
#define SIMT_STORE(Name)                                     \
  case c10::ScalarType::Name: {                              \
    using Stored = device_t<c10::ScalarType::Name>;          \
    *static_cast<Stored*>(address) = simt::convert<Stored>(value); \
    return;                                                  \
  }
    SIMT_CASTABLE(SIMT_STORE)
#undef SIMT_STORE
    default:
      return;
  }
}

inline void require_castable(c10::ScalarType type) {
#define SIMT_ACCEPT(Name) \
  if (type == c10::ScalarType::Name) return;
  SIMT_CASTABLE(SIMT_ACCEPT)
#undef SIMT_ACCEPT
  refuse("gpu_kernel", type);
}

}  // namespace simt
