#include <c10/util/Error.h>

namespace c10 {
#define TORCH_CHECK(COND, ...) TORCH_CHECK_WITH(Error, COND, ##__VA_ARGS__)
#define TORCH_INTERNAL_ASSERT(COND, ...) TORCH_CHECK(COND, ##__VA_ARGS__)
#define TORCH_CHECK_OP(val1, val2, op)                                        \
  while (C10_UNLIKELY(!((val1)op(val2))))                                     \
  ::c10::detail::_PD_Failure(_PD_HERE).stream()                               \
      << "Expected " #val1 " " #op " " #val2 " (" << (val1) << " " #op " "    \
      << (val2) << "), but got false"
}  // namespace c10

// These took the names `Error` and `NotImplementedError` from all user code.
// @remove
enum class C10ErrorType {};
// @remove
constexpr auto NotImplementedError = 0;
// @remove
constexpr auto Error = 0;
// @remove
inline void C10ThrowImpl(C10ErrorType err_type, const std::string& msg);

#define C10_THROW_ERROR(err_type, msg) throw ::c10::err_type(_PD_HERE, msg)

// As in PyTorch, a check needs no semicolon after it.
#define TORCH_CHECK_WITH(KIND, COND, ...)                                   \
  do {                                                                      \
    if (C10_UNLIKELY(!(COND)))                                              \
      ::c10::detail::_PD_Fail<::c10::KIND>(                                 \
          _PD_HERE, "Expected " #COND " to be true, but got false.", ##__VA_ARGS__); \
  } while (false);
#define TORCH_CHECK_INDEX(COND, ...) TORCH_CHECK_WITH(IndexError, COND, ##__VA_ARGS__)
#define TORCH_CHECK_VALUE(COND, ...) TORCH_CHECK_WITH(ValueError, COND, ##__VA_ARGS__)
#define TORCH_CHECK_TYPE(COND, ...) TORCH_CHECK_WITH(TypeError, COND, ##__VA_ARGS__)
#define TORCH_CHECK_LINALG(COND, ...) TORCH_CHECK_WITH(LinAlgError, COND, ##__VA_ARGS__)
#define TORCH_CHECK_NOT_IMPLEMENTED(COND, ...) TORCH_CHECK_WITH(NotImplementedError, COND, ##__VA_ARGS__)
#define TORCH_CHECK_ARG(COND, POSITION, ...) \
  TORCH_CHECK(COND, "invalid argument ", POSITION, ": ", __VA_ARGS__)

#define AT_ERROR(...) ::c10::detail::_PD_Fail<::c10::Error>(_PD_HERE, "", ##__VA_ARGS__)
#define AT_ASSERT(...)                 \
  do {                                 \
    TORCH_INTERNAL_ASSERT(__VA_ARGS__) \
  } while (false)
#define AT_ASSERTM(...) AT_ASSERT(__VA_ARGS__)

#ifdef NDEBUG
#define _PD_IF_DEBUG while (false)
#else
#define _PD_IF_DEBUG
#endif

#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY(...) _PD_IF_DEBUG TORCH_INTERNAL_ASSERT(__VA_ARGS__)
#define TORCH_DCHECK_EQ(val1, val2) _PD_IF_DEBUG TORCH_CHECK_EQ(val1, val2)
#define TORCH_DCHECK_NE(val1, val2) _PD_IF_DEBUG TORCH_CHECK_NE(val1, val2)
#define TORCH_DCHECK_LE(val1, val2) _PD_IF_DEBUG TORCH_CHECK_LE(val1, val2)
#define TORCH_DCHECK_LT(val1, val2) _PD_IF_DEBUG TORCH_CHECK_LT(val1, val2)
#define TORCH_DCHECK_GE(val1, val2) _PD_IF_DEBUG TORCH_CHECK_GE(val1, val2)
#define TORCH_DCHECK_GT(val1, val2) _PD_IF_DEBUG TORCH_CHECK_GT(val1, val2)

#if !BASE_HAS("c10/util/Exception.h", "define TORCH_WARN(")
#define TORCH_WARN(...) ::c10::detail::_PD_Warn(_PD_HERE, ::c10::str(__VA_ARGS__));
#endif
#define TORCH_WARN_DEPRECATION(...) TORCH_WARN(__VA_ARGS__)
// @keep
#define TORCH_WARN_ONCE(...)                                   \
  do {                                                         \
    [[maybe_unused]] static const bool _pd_has_warned = [&] {  \
      TORCH_WARN(__VA_ARGS__);                                 \
      return true;                                             \
    }();                                                       \
  } while (false);
