// @swap `#include "paddle/phi/core/memory/malloc.h"` for `#include <utils/allocation.h>`
