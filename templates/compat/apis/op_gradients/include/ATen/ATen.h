#include <torch/csrc/autograd/derivatives.h>
