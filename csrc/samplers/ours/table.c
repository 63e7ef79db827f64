#include "table.h"

// clang-format off
const xt_distribution *const xt_our_distributions[] = {
    &xt_our_next_u32, &xt_our_next_u64, &xt_our_uniform, &xt_our_gaussian, &xt_our_complex_gaussian,
    &xt_our_phase, &xt_our_gamma, &xt_our_below, &xt_our_bit, NULL};
// clang-format on
