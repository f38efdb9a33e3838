#include <c10/core/DispatchKey.h>

namespace torch {
// @remove
enum class DispatchKey {};
}  // namespace torch
