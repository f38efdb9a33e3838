#include <c10/util/irange.h>
