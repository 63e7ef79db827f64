/* The binomial of either class. Up to a mean of 30 it is inversion by a search from 0. Above, it is
 * BTPE (Kachitvichyanukul and Schmeiser, 1988). Either draws the rarer outcome. */
#ifndef XT_BINOMIAL_H
#define XT_BINOMIAL_H
#include "sampler.h"

/* Beyond this, too many attempts would be close enough to go to NumPy. */
#define XT_MOST_TRIALS (INT64_C(1) << 40)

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

XT_INLINE size_t xt_prepare_binomial(xt_binomial *binomial, int64_t trials, double p,
                                     xt_dialect dialect) {
    const double n = binomial->n = (double)trials;
    binomial->flipped = p > 0.5;
    if (!dialect.legacy && (trials == 0 || p == 0)) {
        binomial->regime = XT_NO_SUCCESS;
        return 0;
    }
    binomial->p = p = xt_lesser(p, 1.0 - p);
    const double q = 1.0 - p;
    if (p * n <= 30) {
        binomial->regime = XT_INVERSION;
        binomial->none = exp(n * log(q));
        return 1;
    }
    binomial->regime = XT_BTPE;
    double peak = xt_mad(n, p, p), mode = binomial->mode = floor(peak);
    double reach = floor(xt_mad(2.195, sqrt(n * p * q), -(4.6 * q))) + 0.5;
    double left = mode + 0.5 - reach, right = mode + 0.5 + reach;
    double band = binomial->band = 0.134 + 20.5 / (15.3 + mode);
    double left_slope = (peak - left) / xt_mad(-left, p, peak);
    double right_slope = (right - peak) / (right * q);
    binomial->left_rate = left_slope * (1.0 + left_slope / 2.0);
    binomial->right_rate = right_slope * (1.0 + right_slope / 2.0);
    double *areas = binomial->areas;
    areas[0] = reach;
    areas[1] = reach * (1.0 + 2.0 * band);
    areas[2] = areas[1] + band / binomial->left_rate;
    areas[3] = areas[2] + band / binomial->right_rate;
    return 2;
}

/* These decide one attempt, and set the count of the rarer outcome if it is accepted. */
bool xt_inversion_attempt(const xt_binomial *binomial, double u, int64_t *count, bool legacy);
bool xt_btpe_attempt(const xt_binomial *binomial, double u, double v, int64_t *count, bool legacy);

/* Where a point in the triangle lies. `area` is the first uniform times the whole hat's. */
XT_INLINE double xt_btpe_in_triangle(const xt_binomial *binomial, double area, double v,
                                     bool fuses) {
    return xt_mad_if(fuses, -binomial->areas[0], v, binomial->mode + 0.5) + area;
}

XT_INLINE int64_t xt_successes(const xt_binomial *binomial, int64_t count) {
    int64_t flip = -(int64_t)binomial->flipped; /* with an array of p, a branch would be a guess */
    return (count ^ flip) + (((int64_t)binomial->n + 1) & flip);
}

XT_INLINE int64_t xt_read_binomial(xt_reader *from, const xt_binomial *binomial,
                                   xt_dialect dialect) {
    int64_t count;
    if (binomial->regime == XT_NO_SUCCESS)
        return 0;
    while (binomial->regime == XT_INVERSION)
        if (xt_inversion_attempt(binomial, xt_read_uniform(from), &count, dialect.legacy))
            return xt_successes(binomial, count);
    for (;;) {
        double u = xt_read_uniform(from), v = xt_read_uniform(from), area = u * binomial->areas[3];
        if (area <= binomial->areas[0])
            return xt_successes(binomial,
                                (int64_t)xt_btpe_in_triangle(binomial, area, v, xt_numpy.fuses));
        if (xt_btpe_attempt(binomial, u, v, &count, dialect.legacy))
            return xt_successes(binomial, count);
    }
}

/* These switch a prepared draw to a table, if `count` values repay one. */
void xt_tabulate_inversion(xt_draw *draw, size_t count, bool legacy);
void xt_tabulate_btpe(xt_draw *draw, size_t count);

#endif
