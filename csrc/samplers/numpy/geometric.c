/* From p = 1/3 up, a search of the running sums. Below, inversion in closed form. */
#include "sampling/guide.h"
#include "standard.h"

typedef struct {
    double p, log_q;
} geometric;

XT_INLINE bool is_searched(const geometric *constants) { return constants->p >= 1.0 / 3.0; }

XT_INLINE size_t prepare_constants(geometric *constants, const xt_number *given,
                                   xt_dialect dialect) {
    double p = constants->p = given->real;
    constants->log_q = is_searched(constants) ? 0 : xt_is_legacy(dialect) ? log(1 - p) : log1p(-p);
    return 1;
}

/* The sums can settle just below the largest uniforms, where NumPy searches for ever. */
XT_INLINE int64_t search(double p, double u) {
    int64_t trials = 1;
    for (double term = p, sum = p; u > sum && term > 0x1p-80; trials++)
        sum += term *= 1.0 - p;
    return trials;
}

XT_INLINE int64_t from_exponential(double exponential, double log_q) {
    double trials = ceil(-exponential / log_q);
    return fabs(trials) < 0x1p63 ? (int64_t)trials : INT64_MAX;
}

XT_INLINE int64_t from_uniform(const geometric *constants, double u) {
    return is_searched(constants) ? search(constants->p, u)
                                  : from_exponential(-log1p(-u), constants->log_q);
}

XT_INLINE int64_t sample_value(xt_reader *from, const geometric *constants, xt_dialect dialect) {
    if (!xt_is_legacy(dialect) && !is_searched(constants))
        return from_exponential(xt_read_exponential(from, dialect), constants->log_q);
    return from_uniform(constants, xt_read_uniform(from));
}

XT_INLINE int64_t value_above(const geometric *constants, int64_t thresholds) { return thresholds; }

XT_INLINE bool attempt_in_cell(const xt_draw *draw, double u, const uint32_t *cell,
                               int64_t *value) {
    *value = from_uniform((const geometric *)draw->constants, u);
    return true;
}

typedef geometric constants_type;
typedef int64_t value_type;
#include "sampling/templates/array_parameters.h"
#include "sampling/templates/guided_step.h"

static void tabulate(xt_draw *draw, size_t uses) {
    if (uses < XT_FEWEST_GUIDED)
        return;
    xt_buffer room;
    const size_t wanted = xt_min(2048, uses / 4),
                 most = xt_min(wanted, xt_open_buffer(&room, wanted));
    double *sums = room.words, q = 1 - draw->parameters[0].real;
    size_t count = 0;
    for (double rest = 1; rest > 1e-4 && count < most; rest *= q)
        sums[count++] = 1 - rest;
    if (q == 0)
        sums[count++] = 1;
    /* After 2048 roundings, our sums and NumPy's differ by less than 1e-12. */
    if (sums[count - 1] > 0.9 && (draw->table = xt_make_guide(sums, 1, count, 1e-11, uses)))
        draw->step = step_guided;
    xt_close_buffer(&room);
}

XT_HOT_STEP(step_exponentials) {
    const double log_q = ((const geometric *)draw->constants)->log_q;
    size_t made = step_ziggurat(source, false, out, wanted, draw->dialect);
    xt_number *values = out;
    if (log_q < -1e-13) /* an exponential is below 45, so the count is below 2^51 */
        for (size_t i = 0; i < made; i++)
            ((int64_t *)out)[i] = xt_to_count(ceil(-((double *)out)[i] / log_q));
    else
        for (size_t i = 0; i < made; i++)
            values[i].whole = from_exponential(values[i].real, log_q);
    return made;
}

static void prepare(xt_draw *draw, size_t count) {
    prepare_sampler(draw, count);
    if (xt_is_legacy(draw->dialect) || is_searched((const geometric *)draw->constants))
        tabulate(draw, count);
    else
        draw->step = step_exponentials;
}

#define GEOMETRIC \
    .name = "geometric", .parameter_count = 1, \
    .signature = {{"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = \
        "1; 0.7; 1 / 3; below(1 / 3); 0.01; 1e-19 if newest else 0.1; 1e-14 if wide else 1e-7; " \
        "1 / (1 + sweep(1e-12, 1e14 if wide else 1e7))", \
    .type = XT_INT64, .nanoseconds = 2, .prepare = prepare, .each = &EACH_SAMPLED, \
    .each_is_safe = true, .sampled = XT_FIRST_PARAMETER

XT_ONE(one_geometric, xt_generator_geometric, sample_across)

const xt_distribution xt_generator_geometric = {GEOMETRIC, .builds_on = "standard_exponential",
                                                .limits = {XT_REALS(DBL_MIN, 1)},
                                                .one = one_geometric};
/* Below this p, RandomState's value overflows in a way that depends on the processor. */
const xt_distribution xt_random_state_geometric = {
    GEOMETRIC, .limits = {XT_REALS(XT_NARROW_LONG ? 2e-8 : 1e-15, 1)}};
