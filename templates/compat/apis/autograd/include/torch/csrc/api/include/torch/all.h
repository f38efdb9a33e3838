#include <torch/autograd.h>
