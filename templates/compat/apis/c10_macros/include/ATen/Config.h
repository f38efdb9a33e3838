#pragma once

// Paddle offers none of these libraries to extensions.
#define AT_MKL_ENABLED() 0
#define AT_MKL_SEQUENTIAL() 0
#define AT_MKLDNN_ENABLED() 0
#define AT_BUILD_WITH_BLAS() 0
#define AT_BUILD_WITH_LAPACK() 0

#define AT_PARALLEL_OPENMP 1
#define AT_PARALLEL_NATIVE 0
