/* From p = 1/3 up, a search of the running sums. Below, inversion in closed form. */
#include "guide.h"
#include "standard.h"

typedef struct {
    double p, log_q;
} geometric;

XT_INLINE bool is_searched(const geometric *constants) { return constants->p >= 1.0 / 3.0; }

XT_INLINE size_t prepare(geometric *constants, const xt_number *given, xt_dialect dialect) {
    double p = constants->p = given->real;
    constants->log_q = is_searched(constants) ? 0 : dialect.legacy ? log(1 - p) : log1p(-p);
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
    return trials >= 0x1p63 ? INT64_MAX : (int64_t)trials;
}

XT_INLINE bool from_uniform(const geometric *constants, double u, const uint32_t *cell,
                            int64_t *value) {
    *value = is_searched(constants) ? search(constants->p, u)
                                    : from_exponential(-log1p(-u), constants->log_q);
    return true;
}

XT_INLINE int64_t sample(xt_reader *from, const geometric *constants, xt_dialect dialect) {
    int64_t value;
    if (!dialect.legacy && !is_searched(constants))
        return from_exponential(xt_read_exponential(from, dialect), constants->log_q);
    from_uniform(constants, xt_read_uniform(from), NULL, &value);
    return value;
}

XT_SAMPLERS(geometric, geometric, int64_t, prepare, sample)
XT_GUIDED_STEP(step_guided, geometric, below, from_uniform)

static void tabulate(xt_draw *draw, size_t uses) {
    double sums[2048], q = 1 - draw->parameters[0].real;
    size_t count = 0;
    if (uses < XT_FEWEST_GUIDED)
        return;
    for (double rest = 1; rest > 1e-4 && count < xt_min(XT_COUNT(sums), uses / 4); rest *= q)
        sums[count++] = 1 - rest;
    if (q == 0)
        sums[count++] = 1;
    if (sums[count - 1] > 0.9 && (draw->table = xt_make_guide(sums, 1, count, 1e-11, uses)))
        draw->step = step_guided;
}

static size_t step_exponentials(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const double log_q = ((const geometric *)draw->constants)->log_q;
    size_t made = step_ziggurat(source, false, out, wanted);
    xt_number *values = out;
    for (size_t i = 0; i < made; i++)
        values[i].whole = from_exponential(values[i].real, log_q);
    return made;
}

static void prepare_generator(xt_draw *draw, size_t count) {
    generator_geometric_prepare(draw, count);
    if (is_searched((const geometric *)draw->constants))
        tabulate(draw, count);
    else
        draw->step = step_exponentials;
}

static void prepare_random_state(xt_draw *draw, size_t count) {
    random_state_geometric_prepare(draw, count);
    tabulate(draw, count);
}

#define GEOMETRIC \
    .name = "geometric", .parameter_count = 1, \
    .signature = {{"p", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS}, \
    .examples = "1; 1 / 3; 0.3; 1e-9", .type = XT_INT64, .sampled = 1

const xt_distribution xt_generator_geometric = {GEOMETRIC, .limits = {XT_REALS(DBL_MIN, 1)},
                                                .prepare = prepare_generator,
                                                .each = generator_geometric_each};
/* Below this p, RandomState's value overflows in a way that depends on the processor. */
const xt_distribution xt_random_state_geometric = {GEOMETRIC, .limits = {XT_REALS(1e-15, 1)},
                                                   .prepare = prepare_random_state,
                                                   .each = random_state_geometric_each};
