#include <utils/python_index_put.h>
