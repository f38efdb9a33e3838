// @remove
#include "paddle/phi/core/platform/device_event_base.h"
