/* The engines' own distributions. */
#ifndef XT_OUR_TABLE_H
#define XT_OUR_TABLE_H
#include "sampling/distribution.h"

extern const xt_distribution *const xt_our_distributions[]; /* ends with NULL */

extern const xt_distribution xt_our_next_u32, xt_our_next_u64, xt_our_uniform, xt_our_gaussian,
    xt_our_complex_gaussian, xt_our_phase, xt_our_gamma, xt_our_below, xt_our_bit;

/* These serve hand-written methods. Bytes come from the engine's own words, or from next_u32. */
extern const xt_distribution xt_our_bytes, xt_u32_bytes;

/* One value of xt_our_gaussian. */
double xt_one_gaussian(xt_xoshiro *state);

#endif
