// Only headers that no job changes: GCC ignores edits to a precompiled one.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>
#include <optional>
#include <shared_mutex>
#include <string_view>
#include <unordered_set>
#include <variant>

#if USE_PADDLE_API
#include "paddle/common/enforce.h"
#include "paddle/phi/api/include/api.h"
#include "paddle/phi/api/include/tensor.h"
#include "paddle/phi/api/include/tensor_utils.h"
#include "paddle/phi/core/dense_tensor.h"
#include "paddle/phi/core/kernel_factory.h"
#include "paddle/phi/core/memory/malloc.h"
#else
#include <ATen/ATen.h>
#endif
