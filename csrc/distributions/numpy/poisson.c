#include "poisson.h"
#include "distributions/random_state/log_gamma.h"
#include <stdlib.h>

/* RandomState's test, to the last bit. */
static bool legacy_accepts(const xt_poisson *poisson, double k, double edge, double v) {
    double rate = poisson->rate, hat = poisson->a / (edge * edge) + poisson->b;
    return log(v) + log(poisson->inverse_alpha) - log(hat) <=
           xt_mad(k, log(rate), -rate) - xt_legacy_log_gamma(k + 1);
}

/* ln(P(k) sqrt(2 pi k)) by Stirling's series, which errs by under 1 / (1680 k^7). */
XT_INLINE double log_scaled_probability(double rate, double k, double inverse) {
    double square = inverse * inverse;
    double series = inverse * (1.0 / 12 - square * (1.0 / 360 - square * (1.0 / 1260)));
    return k * log(rate * inverse) + (k - rate) - series;
}

/* More than any NumPy's error in ln P(k), and than ours. */
XT_INLINE double rounding_margin(double rate, double k) { return 1e-9 + (rate + k) * 0x1p-43; }

bool xt_ptrs_accepts(const xt_poisson *poisson, xt_ptrs_point point, double u, double v,
                     bool legacy) {
    /* A count past 2^63 becomes whatever the processor makes of it, as in NumPy. */
    if (xt_ptrs_cut_off(point, v) || (int64_t)point.count < 0)
        return false;
    double k = (double)(int64_t)point.count, inverse = 1 / k, square = point.edge * point.edge;
    double height = v * poisson->inverse_alpha * square / (poisson->a + poisson->b * square);
    double clearance = log_scaled_probability(poisson->rate, k, inverse) -
                       0.5 * log(height * height * (2 * XT_PI) * k);
    double cube = inverse * inverse * inverse;
    /* At k = 0 the clearance is NaN, which is no clearer. */
    if (fabs(clearance) > rounding_margin(poisson->rate, k) + cube * cube * (1.0 / 1680))
        return clearance > 0;
    int64_t value;
    return legacy ? legacy_accepts(poisson, k, point.edge, v)
                  : xt_ask_numpy_poisson(poisson->rate, (double[]){u, v}, &value);
}

/* The count goes on without a branch, which would be mispredicted once a value. */
static size_t step_products(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const double floor = ((const xt_poisson *)draw->constants)->floor;
    double uniforms[XT_BLOCK + 1];
    uint16_t ends[XT_BLOCK + 1];
    int64_t *values = out;
    size_t count = xt_min(wanted, XT_BLOCK), made = 0;
    xt_take_uniforms(source, uniforms, count);
    uniforms[count] = 1;
    double product = uniforms[0];
    bool ended = false;
    ends[0] = 0;
    for (size_t i = 1; i <= count; i++) {
        ended = product <= floor;
        ends[made + 1] = (uint16_t)i;
        made += ended;
        product = xt_select(ended, uniforms[i], product * uniforms[i]);
    }
    for (size_t i = 0; i < made; i++)
        values[i] = ends[i + 1] - ends[i] - 1;
    if (ended)
        return made;
    xt_reader from = xt_read_singly(source);
    for (values[made] = (int64_t)(count - ends[made]); (product *= xt_read_uniform(&from)) > floor;)
        values[made]++;
    return made + 1;
}

/* P(k) over inverse_alpha, for `count` values of k from `first`. NaN follows, for any other k. */
typedef struct {
    double first, count, margin, heights[];
} probabilities;

static probabilities *tabulate(const xt_poisson *poisson, size_t uses) {
    double rate = poisson->rate, mode = floor(rate), reach = floor(7 * sqrt(rate)) + 10;
    double first = fmax(mode - reach, 0), count = mode + reach - first;
    probabilities *table = count > 32768 || 2 * count > (double)uses
                               ? NULL
                               : malloc(sizeof *table + ((size_t)count + 1) * sizeof(double));
    if (!table)
        return NULL;
    table->first = first, table->count = count, table->margin = rounding_margin(rate, 2 * rate);
    double *at_mode = table->heights + (size_t)(mode - first);
    *at_mode = exp(log_scaled_probability(rate, mode, 1 / mode)) / sqrt(2 * XT_PI * mode) /
               poisson->inverse_alpha;
    for (ptrdiff_t i = 1; i < reach; i++)
        at_mode[i] = at_mode[i - 1] * (rate / (mode + (double)i));
    for (ptrdiff_t i = 1; i <= mode - first; i++)
        at_mode[-i] = at_mode[1 - i] * ((mode + 1 - (double)i) / rate);
    table->heights[(size_t)count] = NAN;
    return table;
}

XT_INLINE bool tabulated_attempt(const xt_poisson *poisson, const probabilities *table,
                                 const double uniforms[2], int64_t *value, xt_dialect dialect) {
    const double v = uniforms[1];
    xt_ptrs_point point = xt_ptrs_locate(poisson, uniforms[0]);
    *value = (int64_t)point.count;
    size_t row = xt_min((uint64_t)*value - (uint64_t)table->first, (size_t)table->count);
    double square = point.edge * point.edge;
    double allowed = table->heights[row] * (poisson->a + poisson->b * square);
    double clearance = allowed - v * square;
    bool squeezed = xt_ptrs_squeezed(poisson, point, v), cut_off = xt_ptrs_cut_off(point, v);
    if (XT_UNLIKELY(!((fabs(clearance) > table->margin * allowed) | cut_off)))
        return squeezed || xt_ptrs_accepts(poisson, point, uniforms[0], v, dialect.legacy);
    return squeezed | ((clearance > 0) & !cut_off);
}

XT_INLINE size_t prepare(xt_poisson *poisson, const xt_number *rate, xt_dialect dialect) {
    return xt_prepare_poisson(poisson, rate->real);
}

XT_SAMPLERS(poisson, xt_poisson, int64_t, prepare, xt_read_poisson)
XT_PAIRED_STEP(generator_tabulated, xt_poisson, int64_t, false, tabulated_attempt)
XT_PAIRED_STEP(random_state_tabulated, xt_poisson, int64_t, true, tabulated_attempt)

static void choose_step(xt_draw *draw, size_t count, xt_step *tabulated) {
    const xt_poisson *poisson = (const xt_poisson *)draw->constants;
    if (count < 32 || poisson->rate == 0)
        return;
    if (poisson->rate < 10)
        draw->step = step_products;
    else if ((draw->table = tabulate(poisson, count)))
        draw->step = tabulated;
}

static void prepare_generator(xt_draw *draw, size_t count) {
    generator_poisson_prepare(draw, count);
    choose_step(draw, count, generator_tabulated);
}

static void prepare_random_state(xt_draw *draw, size_t count) {
    random_state_poisson_prepare(draw, count);
    choose_step(draw, count, random_state_tabulated);
}

#define POISSON \
    XT_METHOD(poisson, 1, "lam=1.0"), .examples = "0; 3.1; 10; 137.5; 1e15", .type = XT_INT64, \
        .limits = {XT_REALS(0.0, XT_LARGEST_RATE)}, .sampled = 1

const xt_distribution xt_generator_poisson = {
    POISSON, XT_ADDS_WORKERS, .prepare = prepare_generator, .each = generator_poisson_each};
const xt_distribution xt_random_state_poisson = {POISSON, .prepare = prepare_random_state,
                                                 .each = random_state_poisson_each};
