/* The logarithmic series distribution (Kemp, 1981). */
#include "sampler.h"

typedef struct {
    double p, log_q;
} logseries;

XT_INLINE size_t prepare_constants(logseries *constants, const xt_number *given,
                                   xt_dialect dialect) {
    double p = given->real;
    *constants = (logseries){p, xt_is_legacy(dialect) ? log(1.0 - p) : log1p(-p)};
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
        const double q = level_of(constants, xt_read_uniform(from), dialect);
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

/* level_of for each uniform, in place. */
XT_INLINE void find_levels(double log_q, double *uniforms, size_t count, xt_dialect dialect) {
    for (size_t i = 0; i < count; i++)
        uniforms[i] *= log_q;
    xt_exp_less_one(uniforms, count, dialect);
    xt_negate(uniforms, count);
}

/* An attempt has a second uniform if its first is below p, whatever the verdicts. So each stage has
 * a pass of its own, over the attempts that are still open. */
XT_HOT_STEP(step_in_passes) {
    const logseries constants = *(const logseries *)draw->constants;
    enum { MOST = 2 * XT_CHUNK };
    const size_t words = xt_min(wanted, MOST);
    double uniforms[MOST + 1], firsts[XT_CHUNK], levels[XT_CHUNK];
    bool marked[MOST], is_two[XT_CHUNK], has_second = false;
    uint16_t starts[XT_CHUNK + 1], needs_logs[XT_CHUNK + 1];
    int64_t *values = out;
    xt_take_uniforms(source, uniforms, words);
    for (size_t i = 0; i < words; i++)
        marked[i] = uniforms[i] < constants.p;
    /* Only a first uniform stays marked, and the one after a marked one is a second. For booleans,
     * a > b is a && !b without a branch. */
    XT_UNROLL_BY(8)
    for (size_t i = 0; i < words; i++) {
        has_second = marked[i] > has_second;
        marked[i] = has_second;
    }
    const size_t missing = has_second ? 1 : 0; /* the last attempt's second uniform */
    xt_take_uniforms(source, uniforms + words, missing);
    const size_t pairs = xt_list_places(marked, words, starts), count = words + missing - pairs;
    for (size_t k = 0; k < pairs; k++) {
        firsts[k] = uniforms[starts[k]];
        levels[k] = uniforms[starts[k] + 1];
    }
    find_levels(constants.log_q, levels, pairs, draw->dialect);
    for (size_t i = 0; i < count; i++)
        values[i] = 1;
    for (size_t k = 0; k < pairs; k++) {
        is_two[k] = firsts[k] < levels[k];
        marked[k] = !(firsts[k] > levels[k] * levels[k]);
    }
    for (size_t k = 0; k < pairs; k++)
        values[starts[k] - k] = 1 + is_two[k];
    const size_t listed = xt_list_places(marked, pairs, needs_logs);
    double *logs = uniforms;
    for (size_t j = 0; j < listed; j++) {
        logs[2 * j] = firsts[needs_logs[j]];
        logs[2 * j + 1] = levels[needs_logs[j]];
    }
    xt_apply(XT_LOG, logs, 2 * listed);
    bool any_rejected = false;
    for (size_t j = 0; j < listed; j++) {
        const double value = floor(1 + logs[2 * j] / logs[2 * j + 1]);
        const bool accepted = firsts[needs_logs[j]] > 0 && value >= 1;
        values[starts[needs_logs[j]] - needs_logs[j]] = accepted ? (int64_t)value : 0;
        any_rejected |= !accepted;
    }
    for (size_t i = 0; any_rejected && i < count; i++)
        marked[i] = values[i] != 0;
    return any_rejected ? xt_keep_accepted(values, marked, count) : count;
}

static void prepare(xt_draw *draw, size_t count) {
    prepare_sampler(draw, count);
    if (count >= 32)
        draw->step = step_in_passes;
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
