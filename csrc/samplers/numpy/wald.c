/* The inverse Gaussian (Michael, Schucany and Haas, 1976). */
#include "attempts.h"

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

XT_INLINE void find_roots(wald constants, const double *normals, const double *uniforms,
                          double *restrict out, size_t count, xt_dialect dialect) {
    const double mean = constants.mean;
    for (size_t i = 0; i < count; i++)
        out[i] = smaller_root(mean, constants.scale, mean * normals[i] * normals[i], dialect);
    for (size_t i = 0; i < count; i++) {
        const double x = out[i], larger = mean * mean / x;
        out[i] = uniforms[i] <= mean / (mean + x) ? x : larger;
    }
}

XT_HOT_STEP(step_in_passes) {
    const xt_dialect dialect = draw->dialect;
    const wald constants = *(const wald *)draw->constants;
    double normals[XT_CHUNK], uniforms[XT_CHUNK], *next = out;
    xt_buffer buffer;
    xt_reader from =
        xt_read_ahead(source, &buffer, xt_words_of_attempts(wanted, dialect), XT_WHOLE_WORDS);
    while (xt_words_ahead(&from)) {
        uint64_t words[XT_CHUNK];
        const size_t count = xt_read_attempts(&from, normals, words, -INFINITY, dialect);
        xt_uniforms_of(&from, words, uniforms, count);
        XT_BY_FUSING(dialect, find_roots, constants, normals, uniforms, next, count);
        if (!count)
            *next++ = sample_value(&from, &constants, dialect);
        next += count;
    }
    xt_stop_reading(&from, &buffer);
    return (size_t)(next - (double *)out);
}

static void prepare(xt_draw *draw, size_t count) {
    prepare_sampler(draw, count);
    if (count >= XT_FEWEST_ATTEMPTS)
        xt_use_attempts(draw, step_in_passes, 1);
}

#define WALD \
    .name = "wald", .builds_on = "standard_normal", .parameter_count = 2, \
    .signature = {{"mean", XT_REQUIRED}, {"scale", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "1.3, 3.1; sweep(1e-9, 1e9), sweep(1e-9, 1e9)", .nanoseconds = 6, .lead_in = 512, \
    .limits = {XT_POSITIVE, XT_POSITIVE}, .prepare = prepare, .each = &EACH_SAMPLED, \
    .each_is_safe = true, .sampled = XT_EVERY_PARAMETER

XT_ONE(one_wald, xt_generator_wald, sample_across)

const xt_distribution xt_generator_wald = {WALD, .later_variants = 1, .one = one_wald};
const xt_distribution xt_random_state_wald = {WALD};
