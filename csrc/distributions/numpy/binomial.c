#include "binomial.h"

XT_INLINE size_t prepare(xt_binomial *binomial, const xt_number *given, xt_dialect dialect) {
    return xt_prepare_binomial(binomial, given[0].whole, given[1].real, dialect);
}

XT_INLINE size_t start(xt_binomial *binomial, const xt_number *given, xt_dialect dialect) {
    return xt_start_binomial(binomial, given[0].whole, given[1].real, dialect);
}

static void complete(xt_binomial *binomials, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (binomials[i].regime == XT_BTPE)
            xt_shape_btpe_hat(&binomials[i]);
    for (size_t i = 0; i < count; i++)
        if (binomials[i].regime == XT_BTPE)
            xt_measure_btpe_hat(&binomials[i]);
}

XT_SCALAR_SAMPLER(generator_binomial, xt_binomial, int64_t, 8, false, prepare, xt_read_binomial)
XT_SCALAR_SAMPLER(random_state_binomial, xt_binomial, int64_t, 8, true, prepare, xt_read_binomial)
XT_ARRAY_SAMPLER(generator_binomial, xt_binomial, int64_t, false, start, complete)
XT_ARRAY_SAMPLER(random_state_binomial, xt_binomial, int64_t, true, start, complete)

static void tabulate(xt_draw *draw, size_t count, bool legacy) {
    const xt_binomial *binomial = (const xt_binomial *)draw->constants;
    if (count > 1 && binomial->regime == XT_INVERSION)
        xt_tabulate_inversion(draw, count, legacy);
    else if (count > 1 && binomial->regime == XT_BTPE)
        xt_tabulate_btpe(draw, count);
}

static void prepare_generator(xt_draw *draw, size_t count) {
    generator_binomial_prepare(draw, count);
    tabulate(draw, count, false);
}

static void prepare_random_state(xt_draw *draw, size_t count) {
    random_state_binomial_prepare(draw, count);
    tabulate(draw, count, true);
}

#define BINOMIAL \
    .name = "binomial", .parameter_count = 2, \
    .signature = {{"n", XT_REQUIRED}, {"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .type = XT_INT64, \
    .examples = "0, 0.3; 7, 0; 7, 1; 60, 0.5; 10**12, 1e-11; 61, 0.5; 1000, 0.7", \
    .limits = {XT_WHOLES(0, XT_MOST_TRIALS), XT_REALS(0.0, 1)}, .sampled = 3

const xt_distribution xt_generator_binomial = {BINOMIAL, .prepare = prepare_generator,
                                               .each = generator_binomial_each};
const xt_distribution xt_random_state_binomial = {BINOMIAL, .prepare = prepare_random_state,
                                                  .each = random_state_binomial_each};
