/* The kernels that compile at any width, one lane included, and their entries in a table. */
#include "kernels.h"
#include "plain_loops.h"
#include "samplers/ours/kernel.h"

#define COMMON_KERNELS \
    .top24 = top24, .affine = affine, .affine32 = affine32, .lemire_groups = lemire_groups, \
    .gaussian = gaussian, .complex_gaussian = complex_gaussian, .gamma_squeeze = gamma_squeeze, \
    .gamma_exact_test = gamma_exact_test, .gamma_shrink = gamma_shrink
