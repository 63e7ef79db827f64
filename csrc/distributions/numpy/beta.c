#include "beta.h"

typedef xt_beta constants_type;
typedef double value_type;
#define prepare_constants xt_prepare_beta
#define sample_value xt_read_beta
#define attempt_pair xt_johnk_attempt
#include "distributions/templates/array_parameters.h"
#include "distributions/templates/paired_step.h"

static void prepare(xt_draw *draw, size_t count) {
    prepare_sampler(draw, count);
    if (count > 8 && ((const xt_beta *)draw->constants)->johnk)
        draw->step = step_in_pairs;
}

#define BETA \
    .name = "beta", .parameter_count = 2, \
    .signature = {{"a", XT_REQUIRED}, {"b", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.3, 0.7; 0.001, 0.002; 0.7, 2.3; 2.3, 1.1", \
    .limits = {XT_REALS(XT_SMALLEST_BETA, DBL_MAX), XT_REALS(XT_SMALLEST_BETA, DBL_MAX)}, \
    .prepare = prepare, .each = sample_each, .sampled = XT_EVERY_PARAMETER

const xt_distribution xt_generator_beta = {BETA, .later_variants = 1};
const xt_distribution xt_random_state_beta = {BETA, .legacy = true};
