/* A Poisson whose rate is a gamma. */
#include "gamma.h"
#include "math/rough.h"
#include "poisson.h"

typedef struct {
    xt_gamma gamma;
    double scale;
} negative_binomial;

/* Whether no gamma can plausibly take the rate past the largest. */
XT_INLINE bool rates_stay_below(double largest, const xt_column *given, size_t count) {
    bool all = true;
    for (size_t i = 0; i < count; i++)
        all &= 2 * xt_real(given[0], i) + 1000 <= largest * xt_real(given[1], i);
    return all;
}

static bool has_modest_rates(const xt_column *given, size_t count) {
    return rates_stay_below(XT_LARGEST_RATE, given, count);
}

static bool has_modest_legacy_rates(const xt_column *given, size_t count) {
    return rates_stay_below(XT_LARGEST_LEGACY_RATE, given, count);
}

XT_INLINE size_t prepare_constants(negative_binomial *constants, const xt_number *given,
                                   xt_dialect dialect) {
    constants->scale = (1 - given[1].real) / given[1].real;
    return xt_prepare_gamma(&constants->gamma, given[0].real, dialect);
}

/* A Poisson of a rate between 0 and 10, whose floor, exp(-rate), is known to lie in a range.
 * Returns false, with the count and the product so far, if the exact floor is needed to go on. */
XT_INLINE bool count_down_to(xt_reader *from, xt_range floor, int64_t *count, double *product) {
    for (*count = 0, *product = 1; (*product *= xt_read_uniform(from)) > floor.high;)
        ++*count;
    return !XT_UNLIKELY(*product >= floor.low);
}

XT_INLINE int64_t count_on_exactly(xt_reader *from, double rate, int64_t count, double product) {
    for (const double floor = exp(-rate); product > floor; count++)
        product *= xt_read_uniform(from);
    return count;
}

XT_INLINE int64_t sample_value(xt_reader *from, const negative_binomial *constants,
                               xt_dialect dialect) {
    const double rate = constants->scale * xt_read_gamma(from, &constants->gamma, dialect);
    int64_t count;
    double product;
    if (rate > 0 && rate < XT_LEAST_PTRS_RATE) {
        const double above = xt_rough_exp(-rate);
        const xt_range floor = {above * (1 - XT_ROUGH_EXP_ERROR), above};
        return count_down_to(from, floor, &count, &product)
                   ? count
                   : count_on_exactly(from, rate, count, product);
    }
    xt_poisson poisson;
    xt_prepare_poisson(&poisson, rate, dialect);
    return xt_read_poisson(from, &poisson, dialect);
}

typedef negative_binomial constants_type;
typedef int64_t value_type;
#include "sampling/templates/array_parameters.h"

/* At a small shape, the gamma's uniform alone places the Poisson's floor, exp(-rate), well enough
 * for nearly every count. So most values need no logarithm, power or exponential at all. */
typedef struct {
    xt_border gamma, floor;
    double least_uniform; /* above which the rate is surely not 0 */
} tables;

XT_INLINE double rate_of(const negative_binomial *constants, double u, xt_dialect dialect) {
    return constants->scale * xt_small_gamma_of(constants->gamma.shape, u, dialect);
}

static double floor_of(const void *constants, double u, xt_dialect dialect) {
    return u == 1 ? 0 : exp(-rate_of(constants, u, dialect));
}

XT_INLINE int64_t read_by_tables(xt_reader *from, const negative_binomial *constants,
                                 const tables *known, xt_dialect dialect) {
    const double floor_at_ten = 4.54e-5; /* a little above it */
    const uint64_t word = xt_read_small_gamma_word(from, &constants->gamma, dialect);
    const double u = xt_uniform_of(from, word);
    const xt_range floor = xt_border_at(&known->floor, word);
    if (XT_UNLIKELY((floor.low < floor_at_ten) | (u <= known->least_uniform))) {
        xt_poisson poisson;
        xt_prepare_poisson(&poisson, rate_of(constants, u, dialect), dialect);
        return xt_read_poisson(from, &poisson, dialect);
    }
    int64_t count;
    double product;
    return count_down_to(from, floor, &count, &product)
               ? count
               : count_on_exactly(from, rate_of(constants, u, dialect), count, product);
}

XT_INLINE size_t run_by_tables(xt_source *source, const xt_draw *draw, int64_t *values,
                               size_t wanted, xt_dialect dialect) {
    const negative_binomial constants = *(const negative_binomial *)draw->constants;
    size_t made = 0;
    xt_buffer buffer;
    xt_reader from = xt_read_ahead(source, &buffer, 2 * xt_min(wanted, XT_BLOCK), XT_WHOLE_WORDS);
    while (xt_words_ahead(&from))
        values[made++] = read_by_tables(&from, &constants, draw->table, dialect);
    xt_stop_reading(&from, &buffer);
    return made;
}

static size_t step_by_tables(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return XT_BY_CLASS(draw->dialect, run_by_tables, source, draw, out, wanted);
}

static void prepare(xt_draw *draw, size_t count) {
    const xt_dialect dialect = draw->dialect;
    negative_binomial *constants = (negative_binomial *)draw->constants;
    prepare_sampler(draw, count);
    if (count < XT_FEWEST_FOR_A_BORDER || !xt_gamma_takes_border(&constants->gamma) ||
        constants->scale == 0 || !(draw->table = xt_allocate(sizeof(tables))))
        return;
    tables *known = draw->table;
    xt_trace_gamma_border(&constants->gamma, &known->gamma, dialect);
    /* The rate errs by under 3e-12 of itself, and the table serves only rates below 10. */
    xt_trace_border(&known->floor, floor_of, constants, NULL, 0, 1e-9, dialect);
    /* The scale is at least 1e-16. */
    known->least_uniform = pow(1e-250, constants->gamma.shape);
    draw->step = step_by_tables;
}

#define NEGATIVE_BINOMIAL \
    .name = "negative_binomial", .builds_on = "standard_gamma poisson", .parameter_count = 2, \
    .signature = {{"n", XT_REQUIRED}, {"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0.7, 0.3; 0.001, 0.01; below(1), 0.1; 1, 0.1; above(1), 0.1; 5, 0.3; " \
                "0.7, 1; 1e8, 1 / (1 + 1e-7); " \
                "sweep(1e-9, 1e4), 1 / (1 + sweep(1e-12, 1e4))", \
    .type = XT_INT64, .limits = {XT_POSITIVE, XT_REALS(DBL_MIN, 1)}, .nanoseconds = 20, \
    .lead_in = XT_GAMMA_LEAD_IN, .prepare = prepare, .each = &EACH_SAMPLED, \
    .sampled = XT_EVERY_PARAMETER

XT_ONE(one_negative_binomial, xt_generator_negative_binomial, sample_across)

const xt_distribution xt_generator_negative_binomial = {
    NEGATIVE_BINOMIAL, .agree = has_modest_rates, .one = one_negative_binomial};
const xt_distribution xt_random_state_negative_binomial = {NEGATIVE_BINOMIAL,
                                                           .agree = has_modest_legacy_rates};
