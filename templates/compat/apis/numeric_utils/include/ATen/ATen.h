#include <ATen/DimVector.h>
#include <ATen/ExpandUtils.h>
#include <ATen/NumericUtils.h>
#include <ATen/OpMathType.h>
#include <ATen/WrapDimUtils.h>
