/* The logarithmic series distribution (Kemp, 1981). */
#include "sampler.h"

typedef struct {
    double p, log_q;
} logseries;

XT_INLINE size_t prepare_constants(logseries *constants, const xt_number *given,
                                   xt_dialect dialect) {
    double p = given->real;
    *constants = (logseries){p, dialect.legacy ? log(1.0 - p) : log1p(-p)};
    return 1;
}

XT_INLINE int64_t sample_value(xt_reader *from, const logseries *constants, xt_dialect dialect) {
    for (;;) {
        double v = xt_read_uniform(from);
        if (v >= constants->p)
            return 1;
        double exponent = constants->log_q * xt_read_uniform(from);
        double q = dialect.legacy ? 1.0 - exp(exponent) : -expm1(exponent);
        if (v > q * q)
            return 1 + (v < q);
        double value = floor(1 + log(v) / log(q));
        if (v > 0 && value >= 1)
            return (int64_t)value;
    }
}

typedef logseries constants_type;
typedef int64_t value_type;
#include "distributions/templates/array_parameters.h"

#define LOGSERIES \
    .name = "logseries", .parameter_count = 1, \
    .signature = {{"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, .examples = "0; 0.3; 0.999", \
    .type = XT_INT64, .limits = {XT_REALS(0.0, 1 - 1e-15)}, .prepare = prepare_sampler, \
    .each = sample_each, .sampled = XT_EVERY_PARAMETER

const xt_distribution xt_generator_logseries = {LOGSERIES};
const xt_distribution xt_random_state_logseries = {LOGSERIES, .legacy = true};
