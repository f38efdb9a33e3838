#include <torch/csrc/autograd/variable.h>
