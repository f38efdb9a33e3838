// What bisheng itself declares, so that clang can read the headers of an installed SDK.
#pragma once

#define __NPU_COMPILER_INTERNAL_PURE_SIMT__
#define __CHECK_FEATURE_AT_PRECOMPILE

struct half { uint16_t bits; };
struct bfloat16_t { uint16_t bits; };
struct half2 { half x, y; };
struct bfloat16x2_t { bfloat16_t x, y; };

#define EMU_VECTORS(name, T)                          \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };  \
  struct name##3 { T x, y, z; };                      \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };
EMU_VECTORS(char, signed char) EMU_VECTORS(uchar, unsigned char) EMU_VECTORS(short, short)
EMU_VECTORS(ushort, unsigned short) EMU_VECTORS(int, int) EMU_VECTORS(uint, unsigned)
EMU_VECTORS(long, long) EMU_VECTORS(ulong, unsigned long) EMU_VECTORS(float, float)
EMU_VECTORS(longlong, long long) EMU_VECTORS(ulonglong, unsigned long long)
#undef EMU_VECTORS

__aicore__ void __assert_fail(const char*, const char*, unsigned, const char*) noexcept;
