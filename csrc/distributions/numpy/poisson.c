#include "poisson.h"
#include "distributions/random_state/log_gamma.h"
#include "heights.h"

/* RandomState's test, to the last bit. */
static bool legacy_accepts(const xt_poisson *poisson, double k, double edge, double v) {
    double rate = poisson->rate,
           hat = xt_ptrs_a(poisson, xt_numpy.fuses) / (edge * edge) + poisson->b;
    return log(v) + log(xt_ptrs_inverse_alpha(poisson)) - log(hat) <=
           xt_mad(k, log(rate), -rate) - xt_legacy_log_gamma(k + 1);
}

/* ln(P(k) sqrt(2 pi k)) by Stirling's series, which errs by under 1 / (1680 k^7). */
XT_INLINE double log_scaled_probability(double rate, double k, double inverse) {
    double square = inverse * inverse;
    double series = inverse * (1.0 / 12 - square * (1.0 / 360 - square * (1.0 / 1260)));
    return k * log(rate * inverse) + (k - rate) - series;
}

bool xt_ptrs_accepts(const xt_poisson *poisson, double u, double v, bool legacy) {
    const xt_ptrs_point point = xt_ptrs_locate(poisson, u, xt_numpy.fuses);
    /* A count past 2^63 becomes whatever the processor makes of it, as in NumPy. */
    if (xt_ptrs_cut_off(point, v) || (int64_t)point.count < 0)
        return false;
    double k = (double)(int64_t)point.count, inverse = 1 / k,
           height = xt_ptrs_height(poisson, point, v);
    double clearance = log_scaled_probability(poisson->rate, k, inverse) -
                       0.5 * log(height * height * (2 * XT_PI) * k);
    double cube = inverse * inverse * inverse;
    /* At k = 0 the clearance is NaN, which is no clearer. */
    if (fabs(clearance) > xt_ptrs_rounding(poisson->rate, k) + cube * cube * (1.0 / 1680))
        return clearance > 0;
    int64_t value;
    return legacy ? legacy_accepts(poisson, k, point.edge, v)
                  : xt_ask_numpy_poisson(poisson->rate, (double[]){u, v}, &value);
}

/* Says whether uniform i ends a value, and leaves the product that includes the next. */
XT_INLINE bool ends_value(double *product, double floor, const double *uniforms, size_t i) {
    const bool ends = *product <= floor;
    *product = xt_select(ends, uniforms[i + 1], *product * uniforms[i + 1]);
    return ends;
}

/* Marks the uniforms that end a value, without a branch, and returns the unfinished product.
 *
 * Each product waits for the one before. So several stretches run side by side, each on the guess
 * that a value starts with it. The true products then run on into each, until they end where its
 * own do. */
static double mark_ends(const double *uniforms, size_t count, double floor, bool *ends) {
    enum { STRETCHES = 3 };
    const size_t length = count < 1024 ? 0 : count / STRETCHES;
    double products[STRETCHES];
    XT_UNROLL
    for (size_t k = 0; k < STRETCHES; k++)
        products[k] = uniforms[k * length];
    for (size_t i = 0; i < length; i++) {
        XT_UNROLL
        for (size_t k = 0; k < STRETCHES; k++)
            ends[k * length + i] = ends_value(&products[k], floor, uniforms, k * length + i);
    }
    double product = products[0];
    XT_UNROLL
    for (size_t k = 1; k < STRETCHES; k++)
        for (size_t i = k * length; i < (k + 1) * length; i++) {
            const bool guessed = ends[i],
                       found = ends[i] = ends_value(&product, floor, uniforms, i);
            if (guessed & found) {
                product = products[k];
                break;
            }
        }
    for (size_t i = STRETCHES * length; i < count; i++)
        ends[i] = ends_value(&product, floor, uniforms, i);
    return product;
}

static size_t step_products(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const double floor = ((const xt_poisson *)draw->constants)->floor;
    double uniforms[XT_BLOCK + 1];
    bool ends[XT_BLOCK];
    uint16_t lasts[1 + XT_BLOCK + 1];
    int64_t *values = out;
    const size_t count = xt_min(wanted, XT_BLOCK);
    xt_take_uniforms(source, uniforms, count);
    uniforms[count] = 1;
    double product = mark_ends(uniforms, count, floor, ends);
    const size_t made = xt_list_places(ends, count, lasts + 1);
    lasts[0] = UINT16_MAX; /* one before the first */
    for (size_t i = 0; i < made; i++)
        values[i] = (uint16_t)(lasts[i + 1] - lasts[i] - 1);
    if (ends[count - 1])
        return made;
    xt_reader from = xt_read_singly(source);
    for (values[made] = (uint16_t)(count - 1 - lasts[made]);
         (product *= xt_read_uniform(&from)) > floor;)
        values[made]++;
    return made + 1;
}

static xt_heights *tabulate(double rate, size_t uses) {
    const double mode = floor(rate), reach = floor(7 * sqrt(rate)) + 10;
    const double first = xt_greater(mode - reach, 0), end = mode + reach,
                 margin = xt_ptrs_rounding(rate, end);
    xt_heights *table = 2 * (end - first) > (double)uses
                            ? NULL
                            : xt_new_heights((size_t)first, (size_t)(end - first));
    const double at_mode =
        table ? exp(log_scaled_probability(rate, mode, 1 / mode)) / sqrt(2 * XT_PI * mode) : 0;
    for (double k = mode, p = at_mode; table && k < end; k++, p *= rate / k)
        xt_set_heights(table, (size_t)k, p * (1 - margin), p * (1 + margin));
    for (double k = mode, p = at_mode; table && k >= first; p *= k / rate, k--)
        xt_set_heights(table, (size_t)k, p * (1 - margin), p * (1 + margin));
    return table;
}

XT_INLINE void locate_all(const xt_poisson poisson, const double *restrict uniforms,
                          int64_t *restrict values, xt_number *restrict heights, size_t count,
                          bool fuses) {
    for (size_t i = 0; i < count; i++) {
        const double v = uniforms[2 * i + 1];
        const xt_ptrs_point point = xt_ptrs_locate(&poisson, uniforms[2 * i], fuses);
        values[i] = (int64_t)point.count;
        xt_number height = {xt_ptrs_height(&poisson, point, v)};
        height = xt_number_if(xt_ptrs_cut_off(point, v), (xt_number){XT_SURELY_REJECTED}, height);
        heights[i] = xt_number_if(xt_ptrs_squeezed(&poisson, point, v),
                                  (xt_number){XT_SURELY_ACCEPTED}, height);
    }
}

XT_INLINE const xt_poisson *poisson_of(const xt_draw *draw) {
    return (const xt_poisson *)draw->constants;
}

static void locate(const xt_draw *draw, const double *uniforms, int64_t *values, xt_number *heights,
                   size_t count) {
    if (xt_numpy.fuses)
        locate_all(*poisson_of(draw), uniforms, values, heights, count, true);
    else
        locate_all(*poisson_of(draw), uniforms, values, heights, count, false);
}

static bool settle(const xt_draw *draw, const double uniforms[2]) {
    return xt_ptrs_accepts(poisson_of(draw), uniforms[0], uniforms[1],
                           draw->distribution == &xt_random_state_poisson);
}

static size_t step_tabulated(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return xt_step_by_heights(source, draw, out, wanted, locate, settle);
}

XT_INLINE size_t prepare(xt_poisson *poisson, const xt_number *rate, xt_dialect dialect) {
    return xt_prepare_poisson(poisson, rate->real);
}

XT_SAMPLERS(poisson, xt_poisson, int64_t, prepare, xt_read_poisson)

static void choose_step(xt_draw *draw, size_t count) {
    const double rate = poisson_of(draw)->rate;
    if (count < 32 || rate == 0)
        return;
    if (rate < 10)
        draw->step = step_products;
    else if ((draw->table = tabulate(rate, count)))
        draw->step = step_tabulated;
}

static void prepare_generator(xt_draw *draw, size_t count) {
    generator_poisson_prepare(draw, count);
    choose_step(draw, count);
}

static void prepare_random_state(xt_draw *draw, size_t count) {
    random_state_poisson_prepare(draw, count);
    choose_step(draw, count);
}

#define POISSON \
    XT_METHOD(poisson, 1, "lam=1.0"), .examples = "0; 3.1; 10; 137.5; 1e15", .type = XT_INT64, \
        .limits = {XT_REALS(0.0, XT_LARGEST_RATE)}, .sampled = 1

const xt_distribution xt_generator_poisson = {
    POISSON, XT_ADDS_WORKERS, .prepare = prepare_generator, .each = generator_poisson_each};
const xt_distribution xt_random_state_poisson = {POISSON, .prepare = prepare_random_state,
                                                 .each = random_state_poisson_each};
