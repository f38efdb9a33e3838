#include <utils/paddle_twin.h>
