/* The binomial of either class. Up to a mean of 30 it is inversion by a search from 0. Above, it is
 * BTPE (Kachitvichyanukul and Schmeiser, 1988). Either draws the rarer outcome. */
#ifndef XT_BINOMIAL_H
#define XT_BINOMIAL_H
#include "sampler.h"

/* Beyond this, too many attempts would be close enough to go to NumPy. */
#define XT_MOST_TRIALS (INT64_C(1) << 40)
/* BTPE squares a count's distance from the mode, which can be 19 deviations. With a long of 32
 * bits, RandomState's square overflows from a variance of 5.9e6. */
#define XT_MOST_NARROW_VARIANCE 5e6

typedef struct {
    double n, p; /* p is at most 1/2 */
    enum { XT_NO_SUCCESS, XT_INVERSION, XT_BTPE } regime;
    bool flipped; /* whether we count failures */
    union {
        struct {
            double none; /* P(0) */
        };
        /* BTPE's hat is a triangle about the mode, two parallelograms above it, and two exponential
         * tails. `areas` are the running totals of those four. */
        struct {
            double mode, band, left_rate, right_rate, areas[4];
        };
    };
} xt_binomial;

/* Preparing has three stages, of which the last two are BTPE's. Each waits on roots and divisions,
 * so for an array each has a loop of its own, in which the processor overlaps the elements. */
XT_INLINE size_t xt_start_binomial(xt_binomial *binomial, int64_t trials, double p,
                                   xt_dialect dialect) {
    const double n = binomial->n = (double)trials;
    binomial->flipped = p > 0.5;
    if (!xt_is_legacy(dialect) && (trials == 0 || p == 0)) {
        binomial->regime = XT_NO_SUCCESS;
        return 0;
    }
    binomial->p = p = xt_lesser_at_random(p, 1.0 - p);
    const double q = 1.0 - p;
    if (p * n <= 30) {
        binomial->regime = XT_INVERSION;
        binomial->none = exp(n * log(q));
        return 1;
    }
    binomial->regime = XT_BTPE;
    binomial->mode = floor(xt_mad(n, p, p, dialect));
    binomial->areas[0] = floor(xt_mad(2.195, sqrt(n * p * q), -(4.6 * q), dialect)) + 0.5;
    return 2;
}

XT_INLINE void xt_shape_btpe_hat(xt_binomial *binomial, xt_dialect dialect) {
    const double p = binomial->p, peak = xt_mad(binomial->n, p, p, dialect), mode = binomial->mode;
    const double left = mode + 0.5 - binomial->areas[0], right = mode + 0.5 + binomial->areas[0];
    const double left_slope = (peak - left) / xt_mad(-left, p, peak, dialect);
    const double right_slope = (right - peak) / (right * (1.0 - p));
    binomial->band = 0.134 + 20.5 / (15.3 + mode);
    binomial->left_rate = left_slope * (1.0 + left_slope / 2.0);
    binomial->right_rate = right_slope * (1.0 + right_slope / 2.0);
}

XT_INLINE void xt_measure_btpe_hat(xt_binomial *binomial) {
    double *areas = binomial->areas;
    areas[1] = areas[0] * (1.0 + 2.0 * binomial->band);
    areas[2] = areas[1] + binomial->band / binomial->left_rate;
    areas[3] = areas[2] + binomial->band / binomial->right_rate;
}

XT_INLINE size_t xt_prepare_binomial(xt_binomial *binomial, int64_t trials, double p,
                                     xt_dialect dialect) {
    const size_t words = xt_start_binomial(binomial, trials, p, dialect);
    if (binomial->regime == XT_BTPE) {
        xt_shape_btpe_hat(binomial, dialect);
        xt_measure_btpe_hat(binomial);
    }
    return words;
}

/* Ten deviations out, NumPy's search gives up and draws again. */
XT_INLINE double xt_inversion_bound(const xt_binomial *binomial, xt_dialect dialect) {
    const double mean = binomial->n * binomial->p;
    return xt_lesser(binomial->n, xt_mad(10.0, sqrt(xt_mad(mean, 1.0 - binomial->p, 1, dialect)),
                                         mean, dialect));
}

/* These decide one attempt, and set the count of the rarer outcome if it is accepted. */
bool xt_inversion_attempt(const xt_binomial *binomial, double u, int64_t *count,
                          xt_dialect dialect);
bool xt_btpe_attempt(const xt_binomial *binomial, double u, double v, int64_t *count,
                     xt_dialect dialect);

/* Where a point in the triangle lies. `area` is the first uniform times the whole hat's. */
XT_INLINE double xt_btpe_in_triangle(const xt_binomial *binomial, double area, double v,
                                     xt_dialect dialect) {
    return xt_mad(-binomial->areas[0], v, binomial->mode + 0.5, dialect) + area;
}

typedef struct {
    double x, height; /* the count before it is rounded down; infinite for a sure rejection */
} xt_btpe_point;

XT_INLINE xt_btpe_point xt_btpe_in_parallelogram(const xt_binomial *binomial, double area, double v,
                                                 xt_dialect dialect) {
    const double reach = binomial->areas[0], mode = binomial->mode;
    double x = (mode + 0.5 - reach) + (area - reach) / binomial->band;
    return (xt_btpe_point){x,
                           xt_mad(v, binomial->band, 1.0, dialect) - fabs(mode - x + 0.5) / reach};
}

/* Under the parallelograms P(y) / P(mode) is nearly exp(-t), a normal curve with a skew. With the
 * polynomial and any NumPy's own error, that is out by under 0.004 + 0.09 / variance, which a scan
 * of n and p showed. This is how far the height lies below that curve, at the count y. */
XT_INLINE double xt_btpe_clearance(const xt_binomial *binomial, double y, double height) {
    const double n = binomial->n, p = binomial->p, inverse = 1 / (n * p * (1.0 - p));
    const double skew = (1.0 - 2 * p) * (1.0 / 6) * (inverse * inverse);
    const double d = y - ((n + 1) * p - 0.5);
    const double t = d * d * (0.5 * inverse - d * skew), square = t * t;
    return ((0.99852 - height) - 0.98252 * t) +
           square * ((0.45081 - 0.11112 * t) + 0.01173 * square);
}

XT_INLINE double xt_btpe_margin(const xt_binomial *binomial) {
    const double n = binomial->n, p = binomial->p;
    return 0.004 + 0.25 * (1 / (n * p * (1.0 - p))) + n * 0x1p-47;
}

XT_INLINE int64_t xt_successes(const xt_binomial *binomial, int64_t count) {
    int64_t flip = -(int64_t)binomial->flipped; /* with an array of p, a branch would be a guess */
    return (count ^ flip) + (((int64_t)binomial->n + 1) & flip);
}

/* Decides an attempt anywhere under the hat. xt_btpe_attempt is for those outside the triangle. */
XT_INLINE bool xt_btpe_accepts(const xt_binomial *binomial, double u, double v, int64_t *count,
                               xt_dialect dialect) {
    const double area = u * binomial->areas[3];
    if (area <= binomial->areas[0]) {
        *count = (int64_t)xt_btpe_in_triangle(binomial, area, v, dialect);
        return true;
    }
    if (area <= binomial->areas[1]) {
        const xt_btpe_point at = xt_btpe_in_parallelogram(binomial, area, v, dialect);
        const double clearance =
            xt_btpe_clearance(binomial, (double)(*count = (int64_t)at.x), at.height);
        if (fabs(clearance) > xt_btpe_margin(binomial))
            return clearance > 0;
    }
    return xt_btpe_attempt(binomial, u, v, count, dialect);
}

XT_INLINE int64_t xt_read_binomial(xt_reader *from, const xt_binomial *binomial,
                                   xt_dialect dialect) {
    int64_t count;
    if (binomial->regime == XT_NO_SUCCESS)
        return 0;
    while (binomial->regime == XT_INVERSION)
        if (xt_inversion_attempt(binomial, xt_read_uniform(from), &count, dialect))
            return xt_successes(binomial, count);
    for (double uniforms[2];;) {
        xt_read_pair(from, uniforms);
        if (xt_btpe_accepts(binomial, uniforms[0], uniforms[1], &count, dialect))
            return xt_successes(binomial, count);
    }
}

/* These switch a prepared draw to a table, if `count` values repay one. */
void xt_tabulate_inversion(xt_draw *draw, size_t count);
void xt_tabulate_btpe(xt_draw *draw, size_t count);

#endif
