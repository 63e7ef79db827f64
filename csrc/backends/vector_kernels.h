/* Every kernel, compiled over the operations of the backend that includes this file. */
// clang-format off
#include "vector_ops.h"
#include "common_kernels.h"
#include "engines/mt19937/kernel.h"
#include "engines/xoshiro256/kernel.h"
#include "math/libm/kernel.h"
// clang-format on

#define VECTOR_KERNELS \
    COMMON_KERNELS, .xoshiro_blocks = xoshiro_blocks, .xoshiro_stretch = STRETCH, \
        .mt_twist = mt_twist, .mt_twist_and_temper = mt_twist_and_temper, .mt_temper = mt_temper, \
        .mt_pairs = mt_pairs, .libm = LIBM_KERNELS
