/* The Poisson by PTRS: the tests of an attempt, from the cheapest up, and a table for one rate. */
#include "math/rough.h"
#include "poisson.h"
#include "samplers/numpy/random_state/log_gamma.h"
#include "sampling/heights.h"

XT_INLINE bool is_squeezed(const xt_poisson *poisson, xt_ptrs_point point, double v) {
    return (point.edge >= 0.07) & (v <= 0.9277 - 3.6224 / (poisson->b - 2));
}

XT_INLINE bool is_cut_off(xt_ptrs_point point, double v) {
    return (point.count < 0) | ((point.edge < 0.013) & (v > point.edge));
}

/* The height that P(k) must exceed. */
XT_INLINE double height_of(const xt_poisson *poisson, xt_ptrs_point point, double v) {
    const double square = point.edge * point.edge;
    return v * xt_ptrs_inverse_alpha(poisson) * square /
           (xt_ptrs_a(poisson, XT_NO_DIALECT) + poisson->b * square);
}

/* A bound on the rounding in ln P(k), NumPy's or ours. Its terms are below 44 (rate + k), since
 * ln k < 44, so a few roundings of 2^-53 stay below 2^-45 (rate + k). */
XT_INLINE double rounding_of(double rate, double k) { return 1e-9 + (rate + k) * 0x1p-43; }

/* RandomState's test, to the last bit. */
static bool legacy_accepts(const xt_poisson *poisson, double k, double edge, double v,
                           xt_dialect dialect) {
    double rate = poisson->rate, hat = xt_ptrs_a(poisson, dialect) / (edge * edge) + poisson->b;
    return log(v) + log(xt_ptrs_inverse_alpha(poisson)) - log(hat) <=
           xt_mad(k, log(rate), -rate, dialect) - xt_legacy_log_gamma(k + 1, dialect);
}

/* ln(P(k) sqrt(2 pi k)) by Stirling's series, which errs by under 1 / (1680 k^7). */
XT_INLINE double log_scaled_probability(double rate, double k, double inverse) {
    double square = inverse * inverse;
    double series = inverse * (1.0 / 12 - square * (1.0 / 360 - square * (1.0 / 1260)));
    return k * log(rate * inverse) + (k - rate) - series;
}

static bool exactly_accepts(const xt_poisson *poisson, double u, double v, xt_dialect dialect) {
    const xt_ptrs_point point = xt_ptrs_locate(poisson, u, dialect);
    if (is_squeezed(poisson, point, v))
        return true;
    const int64_t count = xt_cast_as_numpy(point.count);
    if (is_cut_off(point, v) || count < 0 || (xt_is_legacy(dialect) && xt_overflows_long(count)))
        return false;
    double k = (double)count, inverse = 1 / k, height = height_of(poisson, point, v);
    double clearance = log_scaled_probability(poisson->rate, k, inverse) -
                       0.5 * log(height * height * (2 * XT_PI) * k);
    double cube = inverse * inverse * inverse;
    /* At k = 0 the clearance is NaN, which is no clearer. */
    if (fabs(clearance) > rounding_of(poisson->rate, k) + cube * cube * (1.0 / 1680))
        return clearance > 0;
    int64_t value;
    return xt_is_legacy(dialect) ? legacy_accepts(poisson, k, point.edge, v, dialect)
                                 : xt_ask_numpy_poisson(poisson->rate, (double[]){u, v}, &value);
}

/* ln P(k) is about -deviance - ln(2 pi (k + 1/6)) / 2, by Gosper's form of Stirling's. */
bool xt_ptrs_accepts(const xt_poisson *poisson, double u, double v, xt_dialect dialect) {
    const xt_ptrs_point point = xt_ptrs_locate(poisson, u, dialect);
    if (is_cut_off(point, v))
        return false;
    const double rate = poisson->rate, k = (double)xt_cast_clamped(point.count),
                 s = (k - rate) / (k + rate);
    const double height = height_of(poisson, point, v), deviance = xt_rough_deviance(k, rate, s);
    const double allowed = -0.5 * xt_rough_log(height * height * (2 * XT_PI) * (k + 1.0 / 6));
    const double margin =
        1.5 * XT_ROUGH_LOG_ERROR + XT_ROUGH_DEVIANCE_ERROR * fabs(allowed) + rounding_of(rate, k);
    if (XT_UNLIKELY(
            !((fabs(allowed - deviance) > margin) & (fabs(s) < XT_ROUGH_DEVIANCE_LIMIT) & (v > 0))))
        return exactly_accepts(poisson, u, v, dialect);
    return (deviance < allowed) | is_squeezed(poisson, point, v);
}

static xt_heights *tabulate(double rate, size_t uses) {
    const double mode = floor(rate), reach = floor(7 * sqrt(rate)) + 10;
    const double first = xt_greater(mode - reach, 0), end = mode + reach,
                 margin = rounding_of(rate, end);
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
                          xt_dialect dialect) {
    for (size_t i = 0; i < count; i++) {
        const double v = uniforms[2 * i + 1];
        const xt_ptrs_point point = xt_ptrs_locate(&poisson, uniforms[2 * i], dialect);
        values[i] = xt_to_count(xt_lesser(xt_greater(point.count, 0), 0x1p50));
        xt_number height = {height_of(&poisson, point, v)};
        height = xt_number_if(is_cut_off(point, v), (xt_number){XT_SURELY_REJECTED}, height);
        heights[i] =
            xt_number_if(is_squeezed(&poisson, point, v), (xt_number){XT_SURELY_ACCEPTED}, height);
    }
}

XT_INLINE const xt_poisson *poisson_of(const xt_draw *draw) {
    return (const xt_poisson *)draw->constants;
}

XT_HOT_VOID(locate_points,
            (const xt_draw *draw, const double *uniforms, int64_t *values, xt_number *heights,
             size_t count),
            (draw, uniforms, values, heights, count)) {
    XT_BY_FUSING(draw->dialect, locate_all, *poisson_of(draw), uniforms, values, heights, count);
}

static bool decide_close_attempt(const xt_draw *draw, const double uniforms[2], int64_t *value) {
    const xt_dialect dialect = draw->dialect;
    *value = xt_cast_as_numpy(xt_ptrs_locate(poisson_of(draw), uniforms[0], dialect).count);
    return exactly_accepts(poisson_of(draw), uniforms[0], uniforms[1], dialect);
}

static size_t step_tabulated(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    return xt_step_by_heights(source, draw, out, wanted, locate_points, decide_close_attempt);
}

XT_INLINE bool attempt_pair(const xt_poisson *poisson, const void *table, const double uniforms[2],
                            int64_t *value, xt_dialect dialect) {
    return xt_ptrs_attempt(poisson, uniforms[0], uniforms[1], value, dialect);
}

typedef xt_poisson constants_type;
typedef int64_t value_type;
#include "sampling/templates/paired_step.h"

void xt_tabulate_ptrs(xt_draw *draw, size_t count) {
    draw->table = tabulate(poisson_of(draw)->rate, count);
    draw->step = draw->table ? step_tabulated : step_in_pairs;
}
