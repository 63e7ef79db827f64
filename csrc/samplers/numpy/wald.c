/* The inverse Gaussian (Michael, Schucany and Haas, 1976). */
#include "standard.h"

typedef struct {
    double mean, scale;
} wald;

XT_INLINE size_t prepare_constants(wald *constants, const xt_number *given, xt_dialect dialect) {
    *constants = (wald){given[0].real, given[1].real};
    return 1 + xt_normal_words(dialect);
}

/* NumPy 2.3.4 gave Generator a form of the smaller root that does not cancel. */
XT_INLINE double smaller_root(double mean, double scale, double y, xt_dialect dialect) {
    if (xt_is_legacy(dialect) || xt_variant(dialect))
        return xt_mad(mean / (2 * scale), y - sqrt(xt_mad(4 * scale, y, y * y, dialect)), mean,
                      dialect);
    return mean * (1 - 2 / (1 + sqrt(1 + 4 * scale / y)));
}

XT_INLINE double sample_value(xt_reader *from, const wald *constants, xt_dialect dialect) {
    double mean = constants->mean, normal = xt_read_normal(from, dialect);
    double x = smaller_root(mean, constants->scale, mean * normal * normal, dialect);
    double roots[] = {mean * mean / x, x}; /* a branch between them could not be predicted */
    return roots[xt_read_uniform(from) <= mean / (mean + x)];
}

typedef wald constants_type;
typedef double value_type;
#include "sampling/templates/array_parameters.h"

#define WALD \
    .name = "wald", .builds_on = "standard_normal", .parameter_count = 2, \
    .signature = {{"mean", XT_REQUIRED}, {"scale", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "1.3, 3.1; sweep(1e-9, 1e9), sweep(1e-9, 1e9)", .nanoseconds = 8, .lead_in = 512, \
    .limits = {XT_POSITIVE, XT_POSITIVE}, .prepare = prepare_sampler, .each = &EACH_SAMPLED, \
    .each_is_safe = true, .sampled = XT_EVERY_PARAMETER

XT_ONE(one_wald, xt_generator_wald, sample_across)

const xt_distribution xt_generator_wald = {WALD, .later_variants = 1, .one = one_wald};
const xt_distribution xt_random_state_wald = {WALD};
