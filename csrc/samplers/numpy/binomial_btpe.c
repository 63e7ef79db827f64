/* The binomial by BTPE. A point under the hat is accepted if its height is below P(y) / P(mode). */
#include "binomial.h"
#include "math/rough.h"
#include "sampling/heights.h"

typedef xt_btpe_point point;

XT_INLINE point in_tail(const xt_binomial *binomial, double area, double v) {
    const double *areas = binomial->areas, centre = binomial->mode + 0.5;
    const bool right = area > areas[2];
    const double rates[] = {binomial->left_rate, binomial->right_rate};
    const double rate = rates[right];
    const double outwards[] = {-1, 1};
    double x = (centre + outwards[right] * areas[0]) - outwards[right] * (log(v) / rate);
    if (!(x >= 0 && x < binomial->n + 1))
        return (point){binomial->mode, INFINITY};
    return (point){x, v * (area - areas[1 + right]) * rate};
}

/* Near the mode, and very far from it, NumPy multiplies the ratio out. Between, it takes logs. */
XT_INLINE bool is_multiplied_out(const xt_binomial *binomial, double distance) {
    return distance <= 20 || distance >= xt_binomial_variance(binomial) / 2.0 - 1;
}

/* To the last bit, with a division for each factor. */
static double exact_ratio(const xt_binomial *binomial, double y) {
    const double odds = binomial->p / (1.0 - binomial->p), top = odds * (binomial->n + 1);
    double ratio = 1;
    for (double i = binomial->mode + 1; i <= y; i++)
        ratio *= top / i - odds;
    for (double i = y + 1; i <= binomial->mode; i++)
        ratio /= top / i - odds;
    return ratio;
}

/* Where we stand in for a ratio that NumPy multiplies out, it has at most about 100 factors. Its
 * product and ours then differ by less than 1e-12 of themselves. */
#define MARGIN 1e-9

static bool below_product(const xt_binomial *binomial, double y, double height) {
    const double low = xt_lesser(y, binomial->mode), high = xt_greater(y, binomial->mode);
    if (high - low <= 20) {
        const double odds = binomial->p / (1.0 - binomial->p);
        double products[2] = {1, 1}; /* their ratio is P(high) / P(low) */
        for (double i = low; i < high; i++) {
            products[0] *= (binomial->n - i) * odds;
            products[1] *= i + 1;
        }
        double allowed = products[y == low], clearance = allowed - height * products[y != low];
        if (fabs(clearance) > MARGIN * allowed)
            return clearance > 0;
    }
    return height <= exact_ratio(binomial, y);
}

typedef struct {
    double low, high;
} interval;

/* The authors' bounds on the logarithm of the ratio. */
XT_INLINE interval squeeze(const xt_binomial *binomial, double k, xt_dialect dialect) {
    const double variance = xt_binomial_variance(binomial), centre = -k * k / (2 * variance);
    double width = k / variance * (xt_mad(k, k / 3.0 + 0.625, 1.0 / 6, dialect) / variance + 0.5);
    return (interval){centre - width, centre + width};
}

/* A term of Stirling's series as RandomState has it, with 13680 for 13860. */
XT_INLINE double legacy_correction(double x) {
    double square = x * x;
    return (13680. - (462. - (132. - (99. - 140. / square) / square) / square) / square) / x /
           166320.;
}

/* RandomState's logarithm of the ratio, to the last bit. That includes its mistake of adding two
 * terms that should be subtracted. */
static double legacy_log_ratio(const xt_binomial *binomial, double y, xt_dialect dialect) {
    const double n = binomial->n, p = binomial->p, mode = binomial->mode;
    const double successes = y + 1, failures = n - y + 1;
    const double modal_successes = mode + 1, modal_failures = n + 1 - mode;
    double sum = xt_mad(mode + 0.5, log(modal_successes / successes),
                        (n - mode + 0.5) * log(modal_failures / failures), dialect);
    sum = xt_mad(y - mode, log(failures * p / (successes * (1.0 - p))), sum, dialect);
    return sum + legacy_correction(modal_successes) + legacy_correction(modal_failures) +
           legacy_correction(successes) + legacy_correction(failures);
}

/* A bound on how far any release's logarithm of the ratio lies from the true one, and from that of
 * any other release. They differ because NumPy 2.5 corrected Generator's series. */
XT_INLINE double series_doubt(const xt_binomial *binomial, double y) {
    const double n = binomial->n, mode = binomial->mode;
    return 0.2 * (1 / (y + 1) + 1 / (n - y + 1)) + 0.002 * (1 / mode + 1 / (n - mode)) +
           n * 0x1p-48 + MARGIN;
}

static bool accepts(const xt_binomial *binomial, point at, double u, double v, xt_dialect dialect) {
    const double y = floor(at.x), distance = fabs(y - binomial->mode);
    if (at.height > 1)
        return false;
    if (is_multiplied_out(binomial, distance))
        return below_product(binomial, y, at.height);
    const interval bounds = squeeze(binomial, distance, dialect);
    const double log_height = log(at.height);
    if (log_height < bounds.low || log_height > bounds.high)
        return log_height < bounds.low;
    double log_ratio = legacy_log_ratio(binomial, y, dialect);
    if (xt_is_legacy(dialect) || fabs(log_height - log_ratio) > series_doubt(binomial, y))
        return !(log_height > log_ratio);
    int64_t count;
    return xt_ask_numpy_binomial((int64_t)binomial->n, binomial->p, (double[]){u, v}, 2, &count);
}

/* ln(P(y) / P(mode)) is the two deviances at the mode less those at y, and half the logarithm of
 * the ratio of y (n - y). The margin holds the rest of Stirling's series, and NumPy's error in it.
 */
XT_INLINE bool accepts_by_deviance(const xt_binomial *binomial, point at, double u, double v,
                                   xt_dialect dialect) {
    const double n = binomial->n, mean = n * binomial->p, mode = binomial->mode, y = floor(at.x);
    const double s = (y - mean) / (y + mean), other_s = (mean - y) / (2 * n - y - mean);
    const double variance = xt_binomial_variance(binomial), inverse = 1 / variance;
    const double deviance =
        xt_rough_deviance(y, mean, s) + xt_rough_deviance(n - y, n - mean, other_s);
    const double spread = y * (n - y) / (mode * (n - mode));
    const double clearance = 0.5 * (mode - mean) * (mode - mean) * inverse - deviance -
                             0.5 * xt_rough_log(at.height * at.height * spread);
    const double margin = 3 * XT_ROUGH_LOG_ERROR + XT_ROUGH_DEVIANCE_ERROR * deviance +
                          n * 0x1p-48 + (variance > 42 ? 1.3 : 0.3) * inverse;
    if (XT_UNLIKELY(!((fabs(clearance) > margin) &
                      (xt_greater(fabs(s), fabs(other_s)) < XT_ROUGH_DEVIANCE_LIMIT) &
                      (at.height > 0))))
        return accepts(binomial, at, u, v, dialect);
    return clearance > 0;
}

bool xt_btpe_attempt(const xt_binomial *binomial, double u, double v, int64_t *count,
                     xt_dialect dialect) {
    const double area = u * binomial->areas[3];
    point at = area > binomial->areas[1] ? in_tail(binomial, area, v)
                                         : xt_btpe_in_parallelogram(binomial, area, v, dialect);
    *count = (int64_t)at.x;
    /* A scan of n and p showed that, for v above 1/256, t is within (0.35 + 0.6 t^2) / variance of
     * -ln(P(y) / P(mode)) as every NumPy release computes it. */
    const double t = xt_btpe_exponent(binomial, floor(at.x)), excess = t + xt_rough_log(at.height);
    const double margin = 2 * XT_ROUGH_LOG_ERROR + binomial->n * 0x1p-47 +
                          (0.4 + 0.65 * t * t) * xt_inverse_variance(binomial);
    if (XT_UNLIKELY(!((fabs(excess) > margin) & (v > 1.0 / 256))))
        return accepts_by_deviance(binomial, at, u, v, dialect);
    return excess < 0;
}

/* The heights below which and above which every release agrees. */
static void set_heights(xt_heights *table, const xt_binomial *binomial, double y, double ratio,
                        xt_dialect dialect) {
    const double distance = fabs(y - binomial->mode);
    interval heights = {ratio, ratio};
    if (!is_multiplied_out(binomial, distance)) {
        const interval logs = squeeze(binomial, distance, dialect);
        const double low = exp(logs.low), high = exp(logs.high), doubt = series_doubt(binomial, y);
        heights.low = xt_lesser(xt_greater(ratio * (1 - doubt), low), high);
        heights.high = xt_lesser(xt_greater(ratio * (1 + 2 * doubt), low), high);
    }
    xt_set_heights(table, (size_t)y, xt_lesser(heights.low, 1) * (1 - MARGIN),
                   heights.high * (1 + MARGIN));
}

XT_INLINE const xt_binomial *binomial_of(const xt_draw *draw) {
    return (const xt_binomial *)draw->constants;
}

XT_INLINE void locate_in_body(const xt_binomial binomial, const double *restrict uniforms,
                              int64_t *restrict values, xt_number *restrict heights, size_t count,
                              xt_dialect dialect) {
    for (size_t i = 0; i < count; i++) {
        const double area = uniforms[2 * i] * binomial.areas[3], v = uniforms[2 * i + 1];
        const point at = xt_btpe_in_parallelogram(&binomial, area, v, dialect);
        const bool in_triangle = area <= binomial.areas[0];
        const xt_number x = {xt_btpe_in_triangle(&binomial, area, v, dialect)};
        values[i] = xt_to_count(xt_number_if(in_triangle, x, (xt_number){at.x}).real);
        heights[i] =
            xt_number_if(in_triangle, (xt_number){XT_SURELY_ACCEPTED}, (xt_number){at.height});
    }
}

/* The tails need a logarithm, so they are listed and mended afterwards. */
XT_HOT_VOID(locate_points,
            (const xt_draw *draw, const double *uniforms, int64_t *values, xt_number *heights,
             size_t count),
            (draw, uniforms, values, heights, count)) {
    const xt_binomial binomial = *binomial_of(draw);
    XT_BY_FUSING(draw->dialect, locate_in_body, binomial, uniforms, values, heights, count);
    bool is_in_tail[XT_MOST_POINTS];
    uint16_t tails[XT_MOST_POINTS + 1];
    for (size_t i = 0; i < count; i++)
        is_in_tail[i] = uniforms[2 * i] * binomial.areas[3] > binomial.areas[1];
    for (size_t k = 0, listed = xt_list_places(is_in_tail, count, tails); k < listed; k++) {
        const size_t i = tails[k];
        const point at =
            in_tail(&binomial, uniforms[2 * i] * binomial.areas[3], uniforms[2 * i + 1]);
        values[i] = (int64_t)at.x;
        heights[i].real = at.height;
    }
}

static bool decide_close_attempt(const xt_draw *draw, const double uniforms[2], int64_t *value) {
    return xt_btpe_attempt(binomial_of(draw), uniforms[0], uniforms[1], value, draw->dialect);
}

static size_t step(xt_source *source, const xt_draw *draw, void *out, size_t wanted) {
    const xt_binomial binomial = *binomial_of(draw);
    int64_t *values = out;
    const size_t made =
        xt_step_by_heights(source, draw, values, wanted, locate_points, decide_close_attempt);
    for (size_t i = 0; binomial.flipped && i < made; i++)
        values[i] = xt_successes(&binomial, values[i]);
    return made;
}

/* Without a table, the quick verdict decides all but the tails and the close attempts. */
XT_INLINE void judge_points(const xt_binomial binomial, const double *restrict uniforms,
                            int64_t *restrict values, xt_number *restrict clearances, size_t count,
                            xt_dialect dialect) {
    locate_in_body(binomial, uniforms, values, clearances, count, dialect);
    for (size_t i = 0; i < count; i++) {
        const double area = uniforms[2 * i] * binomial.areas[3], height = clearances[i].real;
        const xt_number quick = {xt_btpe_clearance(&binomial, xt_from_count(values[i]), height)};
        const bool is_in_tail = area > binomial.areas[1];
        clearances[i] =
            xt_number_if(is_in_tail, (xt_number){0.0},
                         xt_number_if(area <= binomial.areas[0], (xt_number){INFINITY}, quick));
    }
}

XT_HOT_STEP(step_untabulated) {
    const xt_dialect dialect = draw->dialect;
    const xt_binomial binomial = *binomial_of(draw);
    const double margin = xt_btpe_margin(&binomial);
    const size_t count = xt_min(wanted, XT_CHUNK);
    double uniforms[2 * XT_CHUNK];
    xt_number clearances[XT_CHUNK];
    bool accepted[XT_CHUNK], is_open[XT_CHUNK];
    uint16_t open[XT_CHUNK + 1];
    int64_t *values = out;
    xt_take_uniforms(source, uniforms, 2 * count);
    XT_BY_FUSING(dialect, judge_points, binomial, uniforms, values, clearances, count);
    for (size_t i = 0; i < count; i++) {
        accepted[i] = clearances[i].real > margin;
        is_open[i] = fabs(clearances[i].real) <= margin;
    }
    for (size_t k = 0, listed = xt_list_places(is_open, count, open); k < listed; k++) {
        const size_t i = open[k];
        accepted[i] =
            xt_btpe_attempt(&binomial, uniforms[2 * i], uniforms[2 * i + 1], &values[i], dialect);
    }
    const size_t made = xt_keep_accepted(values, accepted, count);
    for (size_t i = 0; binomial.flipped && i < made; i++)
        values[i] = xt_successes(&binomial, values[i]);
    return made;
}

void xt_tabulate_btpe(xt_draw *draw, size_t uses) {
    const xt_dialect dialect = draw->dialect;
    const xt_binomial *binomial = binomial_of(draw);
    const double n = binomial->n, mode = binomial->mode, odds = binomial->p / (1.0 - binomial->p);
    const double reach = floor(2.5 * binomial->areas[0]) + 8; /* over five deviations */
    const double first = xt_greater(mode - reach, 0), last = xt_lesser(mode + reach, n);
    const size_t count = (size_t)(last - first) + 1;
    xt_heights *table = draw->table =
        3 * count > uses ? NULL : xt_new_heights((size_t)first, count);
    if (!table) {
        if (uses >= 32)
            draw->step = step_untabulated;
        return;
    }
    for (double y = mode, ratio = 1; y <= last; ratio *= (n - y) * odds / (y + 1), y++)
        set_heights(table, binomial, y, ratio, dialect);
    for (double y = mode, ratio = 1; y >= first; ratio *= y / ((n - y + 1) * odds), y--)
        set_heights(table, binomial, y, ratio, dialect);
    draw->step = step;
}
