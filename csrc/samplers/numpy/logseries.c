/* The logarithmic series distribution (Kemp, 1981). */
#include "sampler.h"
#include "sampling/border.h"

typedef struct {
    double p, log_q;
    const xt_border *levels; /* of level_of, for many values; or else NULL */
} logseries;

XT_INLINE size_t prepare_constants(logseries *constants, const xt_number *given,
                                   xt_dialect dialect) {
    double p = given->real;
    *constants = (logseries){p, xt_is_legacy(dialect) ? log(1.0 - p) : log1p(-p), NULL};
    return 1;
}

/* The value is 1 if the first uniform is above this, and 2 if it is above its square. */
XT_INLINE double level_of(const logseries *constants, double u, xt_dialect dialect) {
    const double exponent = constants->log_q * u;
    return xt_is_legacy(dialect) ? 1.0 - exp(exponent) : -expm1(exponent);
}

XT_INLINE int64_t sample_value(xt_reader *from, const logseries *constants, xt_dialect dialect) {
    for (;;) {
        double v = xt_read_uniform(from);
        if (v >= constants->p)
            return 1;
        const uint64_t word = xt_read_u64(from);
        if (constants->levels) {
            const xt_range q = xt_border_at(constants->levels, word);
            if ((v > q.high * q.high) & ((v < q.low) | (v > q.high)))
                return 1 + (v < q.low);
        }
        const double q = level_of(constants, xt_uniform_of(from, word), dialect);
        if (v > q * q)
            return 1 + (v < q);
        double value = floor(1 + log(v) / log(q));
        if (v > 0 && value >= 1)
            return (int64_t)value;
    }
}

typedef logseries constants_type;
typedef int64_t value_type;
#include "sampling/templates/array_parameters.h"

/* Both classes' formulas are within 2^-52 of it. */
static double level_curve(const void *constants, double u, xt_dialect dialect) {
    return level_of(constants, u, xt_with_legacy(dialect, false));
}

static void prepare(xt_draw *draw, size_t count) {
    logseries *constants = (logseries *)draw->constants;
    prepare_sampler(draw, count);
    if (count >= XT_FEWEST_FOR_A_BORDER &&
        (constants->levels = draw->table = xt_allocate(sizeof(xt_border))))
        xt_trace_border(draw->table, level_curve, constants, NULL, 0, 1e-9, draw->dialect);
}

/* A value is at most 37 / (1 - p), which must fit its type. */
#define LOGSERIES(largest_p) \
    .name = "logseries", .parameter_count = 1, \
    .signature = {{"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "0; 0.3; 0.999; 1 / (1 + sweep(1e-14 if wide else 1e-7, 1e12))", .type = XT_INT64, \
    .nanoseconds = 8, .lead_in = 256, .limits = {XT_REALS(0.0, largest_p)}, .prepare = prepare, \
    .each = &EACH_SAMPLED, .sampled = XT_EVERY_PARAMETER

XT_ONE(one_logseries, xt_generator_logseries, sample_across)

const xt_distribution xt_generator_logseries = {LOGSERIES(1 - 1e-15), .one = one_logseries};
const xt_distribution xt_random_state_logseries = {
    LOGSERIES(XT_NARROW_LONG ? 1 - 2e-8 : 1 - 1e-15)};
