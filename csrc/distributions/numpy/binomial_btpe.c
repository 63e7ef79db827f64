/* The binomial by BTPE. A point under the hat is accepted if its height is below P(y) / P(mode). */
#include "binomial.h"
#include <stdlib.h>

typedef struct {
    double x, height; /* the count before it is rounded down; infinite for a sure rejection */
} point;

XT_INLINE point in_parallelogram(const xt_binomial *binomial, double area, double v) {
    const double reach = binomial->areas[0], mode = binomial->mode;
    double x = (mode + 0.5 - reach) + (area - reach) / binomial->band;
    return (point){x, xt_mad(v, binomial->band, 1.0) - fabs(mode - x + 0.5) / reach};
}

XT_INLINE point in_tail(const xt_binomial *binomial, double area, double v) {
    const double *areas = binomial->areas, centre = binomial->mode + 0.5;
    const bool right = area > areas[2];
    const double rates[] = {binomial->left_rate, binomial->right_rate}, rate = rates[right];
    const double outwards[] = {-1, 1};
    double x = (centre + outwards[right] * areas[0]) - outwards[right] * (log(v) / rate);
    if (!(x >= 0 && x < binomial->n + 1))
        return (point){binomial->mode, INFINITY};
    return (point){x, v * (area - areas[1 + right]) * rate};
}

XT_INLINE double variance_of(const xt_binomial *binomial) {
    return binomial->n * binomial->p * (1.0 - binomial->p);
}

/* Near the mode, and very far from it, NumPy multiplies the ratio out. Between, it takes logs. */
XT_INLINE bool is_multiplied_out(const xt_binomial *binomial, double distance) {
    return distance <= 20 || distance >= variance_of(binomial) / 2.0 - 1;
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

#define MARGIN 1e-9

static bool below_product(const xt_binomial *binomial, double y, double height) {
    const double low = fmin(y, binomial->mode), high = fmax(y, binomial->mode);
    if (high - low <= 20) {
        const double odds = binomial->p / (1.0 - binomial->p);
        double products[2] = {1, 1}; /* their ratio is P(high) / P(low) */
        for (double i = low; i < high; i++)
            products[0] *= (binomial->n - i) * odds, products[1] *= i + 1;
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
XT_INLINE interval squeeze(const xt_binomial *binomial, double k) {
    const double variance = variance_of(binomial), centre = -k * k / (2 * variance);
    double width = k / variance * (xt_mad(k, k / 3.0 + 0.625, 1.0 / 6) / variance + 0.5);
    return (interval){centre - width, centre + width};
}

/* A term of Stirling's series as RandomState has it, with 13680 for 13860. */
XT_INLINE double legacy_correction(double x) {
    double square = x * x;
    return (13680. - (462. - (132. - (99. - 140. / square) / square) / square) / square) / x /
           166320.;
}

/* RandomState's logarithm of the ratio, to the last bit. It adds two terms that it should subtract.
 */
static double legacy_log_ratio(const xt_binomial *binomial, double y) {
    const double n = binomial->n, p = binomial->p, mode = binomial->mode;
    const double successes = y + 1, failures = n - y + 1;
    const double modal_successes = mode + 1, modal_failures = n + 1 - mode;
    double sum = xt_mad(mode + 0.5, log(modal_successes / successes),
                        (n - mode + 0.5) * log(modal_failures / failures));
    sum = xt_mad(y - mode, log(failures * p / (successes * (1.0 - p))), sum);
    return sum + legacy_correction(modal_successes) + legacy_correction(modal_failures) +
           legacy_correction(successes) + legacy_correction(failures);
}

/* NumPy 2.5 mended Generator's series. Every release is this close to the truth, and to any other.
 */
XT_INLINE double series_doubt(const xt_binomial *binomial, double y) {
    const double n = binomial->n, mode = binomial->mode;
    return 0.2 * (1 / (y + 1) + 1 / (n - y + 1)) + 0.002 * (1 / mode + 1 / (n - mode)) +
           n * 0x1p-48 + MARGIN;
}

static bool accepts(const xt_binomial *binomial, point at, double u, double v, bool legacy) {
    const double y = floor(at.x), distance = fabs(y - binomial->mode);
    if (at.height > 1)
        return false;
    if (is_multiplied_out(binomial, distance))
        return below_product(binomial, y, at.height);
    const interval bounds = squeeze(binomial, distance);
    const double log_height = log(at.height);
    if (log_height < bounds.low || log_height > bounds.high)
        return log_height < bounds.low;
    double log_ratio = legacy_log_ratio(binomial, y);
    if (legacy || fabs(log_height - log_ratio) > series_doubt(binomial, y))
        return !(log_height > log_ratio);
    int64_t count;
    return xt_ask_numpy_binomial((int64_t)binomial->n, binomial->p, (double[]){u, v}, 2, &count);
}

bool xt_btpe_attempt(const xt_binomial *binomial, double u, double v, int64_t *count, bool legacy) {
    const double area = u * binomial->areas[3];
    point at = area > binomial->areas[1] ? in_tail(binomial, area, v)
                                         : in_parallelogram(binomial, area, v);
    *count = (int64_t)at.x;
    return accepts(binomial, at, u, v, legacy);
}

/* For `count` values of y from `first`, the heights below which and above which every release
 * agrees. NaN follows, for any other y. */
typedef struct {
    size_t first, count;
    interval heights[];
} verdicts;

static interval heights_at(const xt_binomial *binomial, double y, double ratio) {
    const double distance = fabs(y - binomial->mode);
    interval heights = {ratio, ratio};
    if (!is_multiplied_out(binomial, distance)) {
        const interval logs = squeeze(binomial, distance);
        const double low = exp(logs.low), high = exp(logs.high), doubt = series_doubt(binomial, y);
        heights.low = fmin(fmax(ratio * (1 - doubt), low), high);
        heights.high = fmin(fmax(ratio * (1 + 2 * doubt), low), high);
    }
    return (interval){fmin(heights.low, 1) * (1 - MARGIN), heights.high * (1 + MARGIN)};
}

XT_INLINE bool tabulated_attempt(const xt_binomial *binomial, const verdicts *table,
                                 const double uniforms[2], int64_t *value, xt_dialect dialect) {
    const double area = uniforms[0] * binomial->areas[3], v = uniforms[1];
    point at = in_parallelogram(binomial, area, v);
    const bool in_triangle = area <= binomial->areas[0];
    at.x = xt_select(in_triangle, xt_btpe_in_triangle(binomial, area, v), at.x);
    at.height = xt_select(in_triangle, -1, at.height);
    if (XT_UNLIKELY(area > binomial->areas[1]))
        at = in_tail(binomial, area, v);
    *value = xt_successes(binomial, (int64_t)at.x);
    const interval heights =
        table->heights[xt_min((size_t)(int64_t)at.x - table->first, table->count)];
    const bool below = at.height < heights.low;
    if (XT_UNLIKELY(below == (at.height > heights.high))) {
        const xt_binomial copy = *binomial; /* leaves the step's own in registers */
        return accepts(&copy, at, uniforms[0], v, dialect.legacy);
    }
    return below;
}

XT_PAIRED_STEP(generator_step, xt_binomial, int64_t, false, tabulated_attempt)
XT_PAIRED_STEP(random_state_step, xt_binomial, int64_t, true, tabulated_attempt)

void xt_tabulate_btpe(xt_draw *draw, size_t uses, bool legacy) {
    const xt_binomial *binomial = (const xt_binomial *)draw->constants;
    const double n = binomial->n, mode = binomial->mode, odds = binomial->p / (1.0 - binomial->p);
    const double reach = floor(2.5 * binomial->areas[0]) + 8; /* over five deviations */
    const double first = fmax(mode - reach, 0), last = fmin(mode + reach, n);
    const size_t count = (size_t)(last - first) + 1;
    verdicts *table = count > 32768 || 3 * count > uses
                          ? NULL
                          : malloc(sizeof *table + (count + 1) * sizeof(interval));
    if (!table)
        return;
    table->first = (size_t)first, table->count = count;
    for (double y = mode, ratio = 1; y <= last; ratio *= (n - y) * odds / (y + 1), y++)
        table->heights[(size_t)(y - first)] = heights_at(binomial, y, ratio);
    for (double y = mode, ratio = 1; y >= first; ratio *= y / ((n - y + 1) * odds), y--)
        table->heights[(size_t)(y - first)] = heights_at(binomial, y, ratio);
    table->heights[count] = (interval){NAN, NAN};
    draw->table = table;
    draw->step = legacy ? random_state_step : generator_step;
}
