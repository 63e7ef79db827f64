#include "binomial.h"

XT_INLINE size_t prepare_constants(xt_binomial *binomial, const xt_number *given,
                                   xt_dialect dialect) {
    return xt_prepare_binomial(binomial, given[0].whole, given[1].real, dialect);
}

XT_INLINE size_t start_constants(xt_binomial *binomial, const xt_number *given,
                                 xt_dialect dialect) {
    return xt_start_binomial(binomial, given[0].whole, given[1].real, dialect);
}

static void complete_constants(xt_binomial *binomials, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (binomials[i].regime == XT_BTPE)
            xt_shape_btpe_hat(&binomials[i]);
    for (size_t i = 0; i < count; i++)
        if (binomials[i].regime == XT_BTPE)
            xt_measure_btpe_hat(&binomials[i]);
}

typedef xt_binomial constants_type;
typedef int64_t value_type;
#define sample_value xt_read_binomial
#define PREPARES_IN_PASSES
#include "distributions/templates/array_parameters.h"

static void prepare(xt_draw *draw, size_t count) {
    prepare_sampler(draw, count);
    const xt_binomial *binomial = (const xt_binomial *)draw->constants;
    if (count > 1 && binomial->regime == XT_INVERSION)
        xt_tabulate_inversion(draw, count);
    else if (count > 1 && binomial->regime == XT_BTPE)
        xt_tabulate_btpe(draw, count);
}

#define BINOMIAL \
    .name = "binomial", .parameter_count = 2, \
    .signature = {{"n", XT_REQUIRED}, {"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .type = XT_INT64, \
    .examples = "0, 0.3; 7, 0; 7, 1; 60, 0.5; 10**12, 1e-11; 61, 0.5; 1000, 0.7", \
    .limits = {XT_WHOLES(0, XT_MOST_TRIALS), XT_REALS(0.0, 1)}, .prepare = prepare, \
    .each = sample_each, .sampled = XT_EVERY_PARAMETER

const xt_distribution xt_generator_binomial = {BINOMIAL};
const xt_distribution xt_random_state_binomial = {BINOMIAL, .legacy = true};
