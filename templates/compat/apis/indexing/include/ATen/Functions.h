#include <utils/python_index.h>
