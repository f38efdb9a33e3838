#include <ATen/core/ATenGeneral.h>
#include <c10/util/irange.h>
#include <c10/util/string_view.h>
