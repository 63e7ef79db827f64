/* Zipf's distribution, by rejection (Devroye, 1986). */
#include "sampler.h"

typedef struct {
    double exponent; /* a - 1 */
    double root, two_to_exponent;
    double least_uniform; /* NumPy 2.1 made Generator skip those whose value would overflow */
    bool always_one;      /* and stop at a = 1025, where the test can only fail */
} zipf;

XT_INLINE size_t prepare_constants(zipf *constants, const xt_number *a, xt_dialect dialect) {
    const bool older_way = xt_is_legacy(dialect) || xt_variant(dialect);
    const double exponent = a->real - 1.0;
    *constants = (zipf){exponent, -1.0 / exponent, pow(2.0, exponent),
                        older_way ? 0 : pow(0x1p63, -exponent), !older_way && a->real >= 1025};
    return constants->always_one ? 0 : 2;
}

/* The two terms of the test that depend on the value alone. */
typedef struct {
    double excess, bound;
} terms;

#define TABULATED 255
#define CELLS 8192

typedef struct {
    terms by_value[TABULATED + 1];
    uint8_t by_cell[CELLS]; /* the value of every first uniform in the cell, or 0 if they differ */
} zipf_table;

XT_INLINE terms terms_of(const zipf *constants, double x) {
    double growth = pow(1.0 + 1.0 / x, constants->exponent);
    return (terms){growth - 1.0, growth / constants->two_to_exponent};
}

XT_INLINE bool attempt_pair(const zipf *constants, const zipf_table *table,
                            const double uniforms[2], int64_t *value, xt_dialect dialect) {
    double x = (double)(*value = table ? table->by_cell[(int64_t)(uniforms[0] * CELLS)] : 0);
    if (XT_UNLIKELY(!*value)) {
        x = floor(pow(xt_mad(uniforms[0], constants->least_uniform, 1 - uniforms[0], dialect),
                      constants->root));
        if (XT_UNLIKELY(!(x >= 1 && x <= (xt_is_legacy(dialect) ? (double)LONG_MAX : 0x1p63))))
            return false;
        *value = xt_cast_as_numpy(x);
    }
    terms known = table && x <= TABULATED ? table->by_value[*value] : terms_of(constants, x);
    return uniforms[1] * x * known.excess / (constants->two_to_exponent - 1.0) <= known.bound;
}

XT_INLINE int64_t sample_value(xt_reader *from, const zipf *constants, xt_dialect dialect) {
    double uniforms[2];
    int64_t value = 1;
    while (!constants->always_one && !from->source->stopped) {
        xt_read_pair(from, uniforms);
        if (attempt_pair(constants, NULL, uniforms, &value, dialect))
            break;
    }
    return value;
}

typedef zipf constants_type;
typedef int64_t value_type;
#include "sampling/templates/array_parameters.h"

#include "sampling/templates/paired_step.h"

/* A value ends where the base falls to (x + 1)^-exponent. The power's rounding moves that point by
 * under 1e-12 of the base, which is at most 1. */
static void tabulate(const zipf *constants, zipf_table *table) {
    const double width = 1 - constants->least_uniform, margin = 1e-11 / width;
    size_t first = 1; /* the base is at most 1, but the first cell may round to a value of 0 */
    memset(table->by_cell, 0, CELLS);
    for (int x = 1; x <= TABULATED; x++) {
        const double end = (1 - pow(x + 1.0, -constants->exponent)) / width;
        const size_t last = (size_t)(xt_lesser(xt_greater(end - margin, 0), 1) * CELLS);
        table->by_value[x] = terms_of(constants, x);
        if (first < last)
            memset(table->by_cell + first, x, last - first);
        first = (size_t)(xt_lesser(end + margin, 1) * CELLS) + 1;
    }
}

static void prepare(xt_draw *draw, size_t count) {
    prepare_sampler(draw, count);
    const zipf *constants = (const zipf *)draw->constants;
    if (count < 8 || constants->always_one)
        return;
    if (count >= 2 * TABULATED && (draw->table = xt_allocate(sizeof(zipf_table))))
        tabulate(constants, draw->table);
    draw->step = step_in_pairs;
}

/* The huge values on which NumPy never returns stay here, where they answer Ctrl-C. */
#define ZIPF \
    .name = "zipf", .parameter_count = 1, \
    .signature = {{"a", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "1.1; 2.3; below(1025); 1025 if newest else 9; " \
                "1 + sweep(0.01, 1e6 if newest else 1e3)", \
    .type = XT_INT64, .nanoseconds = 6, .limits = {XT_REALS(1 + DBL_EPSILON, INFINITY)}, \
    .prepare = prepare, .each = &EACH_SAMPLED, .sampled = XT_FIRST_PARAMETER

XT_ONE(one_zipf, xt_generator_zipf, sample_across)

const xt_distribution xt_generator_zipf = {ZIPF, .later_variants = 1, .one = one_zipf};
const xt_distribution xt_random_state_zipf = {ZIPF};
