/* A Poisson whose rate is a gamma. */
#include "gamma.h"
#include "poisson.h"

typedef struct {
    xt_gamma gamma;
    double scale;
} negative_binomial;

/* Whether no gamma can plausibly take the rate past the largest. */
static bool has_modest_rates(const xt_column *given, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++)
        all &= 2 * xt_real(given[0], i) + 1000 <= XT_LARGEST_RATE * xt_real(given[1], i);
    return all;
}

XT_INLINE size_t prepare_constants(negative_binomial *constants, const xt_number *given,
                                   xt_dialect dialect) {
    constants->scale = (1 - given[1].real) / given[1].real;
    return xt_prepare_gamma(&constants->gamma, given[0].real, dialect);
}

XT_INLINE int64_t sample_value(xt_reader *from, const negative_binomial *constants,
                               xt_dialect dialect) {
    xt_poisson poisson;
    xt_prepare_poisson(&poisson,
                       constants->scale * xt_read_gamma(from, &constants->gamma, dialect));
    return xt_read_poisson(from, &poisson, dialect);
}

typedef negative_binomial constants_type;
typedef int64_t value_type;
#include "distributions/templates/array_parameters.h"

#define NEGATIVE_BINOMIAL \
    .name = "negative_binomial", .parameter_count = 2, \
    .signature = {{"n", XT_REQUIRED}, {"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.7, 0.3; 5, 0.3; 2, 1", .type = XT_INT64, \
    .limits = {XT_POSITIVE, XT_REALS(DBL_MIN, 1)}, .agree = has_modest_rates, \
    .prepare = prepare_sampler, .each = sample_each, .sampled = XT_EVERY_PARAMETER

const xt_distribution xt_generator_negative_binomial = {NEGATIVE_BINOMIAL};
const xt_distribution xt_random_state_negative_binomial = {NEGATIVE_BINOMIAL, .legacy = true};
