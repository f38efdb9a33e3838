#include <c10/macros/Export.h>

#include <cassert>

#if defined(__GNUC__) || defined(__clang__)
#define C10_LIKELY(expr) (__builtin_expect(static_cast<bool>(expr), 1))
#define C10_UNLIKELY(expr) (__builtin_expect(static_cast<bool>(expr), 0))
#define C10_ALWAYS_INLINE __attribute__((always_inline)) inline
#define C10_NOINLINE __attribute__((noinline))
#define C10_USED __attribute__((used))
#else
#define C10_LIKELY(expr) (expr)
#define C10_UNLIKELY(expr) (expr)
#define C10_ALWAYS_INLINE __forceinline
#define C10_NOINLINE __declspec(noinline)
#define C10_USED
#endif

#define C10_RESTRICT __restrict
#define C10_UNUSED [[maybe_unused]]
#define C10_NODISCARD [[nodiscard]]
#define C10_DEPRECATED [[deprecated]]
#if !BASE_HAS("c10/util/Exception.h", "define C10_DEPRECATED_MESSAGE")
#define C10_DEPRECATED_MESSAGE(message) [[deprecated(message)]]
#endif

#define C10_DISABLE_COPY_AND_ASSIGN(name) \
  name(const name&) = delete;             \
  name& operator=(const name&) = delete

#define CUDA_KERNEL_ASSERT(condition) assert(condition)

// PyTorch counts calls with this for its own statistics.
#define C10_LOG_API_USAGE_ONCE(...) static_cast<void>(0);

// @last
namespace c10 {}

// @last
namespace at {
using namespace c10;  // NOLINT
}  // namespace at
