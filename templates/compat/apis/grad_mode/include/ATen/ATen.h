#include <ATen/core/LegacyTypeDispatch.h>
#include <c10/core/InferenceMode.h>
