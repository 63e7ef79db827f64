#include "beta.h"

XT_SAMPLERS(beta, xt_beta, double, xt_prepare_beta, xt_read_beta)
XT_PAIRED_STEP(generator_johnk, xt_beta, double, false, xt_johnk_attempt)
XT_PAIRED_STEP(random_state_johnk, xt_beta, double, true, xt_johnk_attempt)

XT_INLINE bool in_pairs(const xt_draw *draw, size_t count) {
    return count > 8 && ((const xt_beta *)draw->constants)->johnk;
}

static void prepare_generator(xt_draw *draw, size_t count) {
    generator_beta_prepare(draw, count);
    if (in_pairs(draw, count))
        draw->step = generator_johnk;
}

static void prepare_random_state(xt_draw *draw, size_t count) {
    random_state_beta_prepare(draw, count);
    if (in_pairs(draw, count))
        draw->step = random_state_johnk;
}

#define BETA \
    .name = "beta", .parameter_count = 2, \
    .signature = {{"a", XT_REQUIRED}, {"b", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.3, 0.7; 0.001, 0.002; 0.7, 2.3; 2.3, 1.1", \
    .limits = {XT_REALS(XT_SMALLEST_BETA, DBL_MAX), XT_REALS(XT_SMALLEST_BETA, DBL_MAX)}, \
    .sampled = 3

const xt_distribution xt_generator_beta = {BETA, .prepare = prepare_generator,
                                           .each = generator_beta_each, .later_variants = 1};
const xt_distribution xt_random_state_beta = {BETA, .prepare = prepare_random_state,
                                              .each = random_state_beta_each};
