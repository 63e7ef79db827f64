/* The binomial of either class. Up to a mean of 30 it is inversion by a search from 0. Above, it is
 * BTPE (Kachitvichyanukul and Schmeiser, 1988). Either draws the rarer outcome. */
#ifndef XT_BINOMIAL_H
#define XT_BINOMIAL_H
#include "sampler.h"
#include "sampling/guide.h"

#define XT_LARGEST_INVERTED_MEAN 30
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

/* Another thread may change a parameter after its check. These leave a valid one as it is, and
 * bring any other into a range where the sampler still ends. */
XT_INLINE int64_t xt_safe_trials(int64_t trials) { return trials & (2 * XT_MOST_TRIALS - 1); }
XT_INLINE double xt_safe_chance(double p) { return xt_lesser(fabs(p), 1); }

XT_INLINE double xt_rarer(double p) { return xt_lesser(p, 1.0 - p); }

/* All ones if p is above 1/2, or else 0. Compilers vectorise this form. */
XT_INLINE int64_t xt_mask_if_flipped(double p) { return (xt_number){0.5 - p}.whole >> 63; }

/* From n and p. It has no branch, so that a loop over many is vectorised. */
XT_INLINE void xt_shape_btpe_hat(xt_binomial *binomial, xt_dialect dialect) {
    const double n = binomial->n, p = binomial->p, q = 1.0 - p, peak = xt_mad(n, p, p, dialect);
    const double mode = binomial->mode = floor(peak);
    const double reach = floor(xt_mad(2.195, sqrt(n * p * q), -(4.6 * q), dialect)) + 0.5;
    const double left = mode + 0.5 - reach, right = mode + 0.5 + reach;
    const double left_slope = (peak - left) / xt_mad(-left, p, peak, dialect);
    const double right_slope = (right - peak) / (right * q);
    const double band = binomial->band = 0.134 + 20.5 / (15.3 + mode);
    binomial->left_rate = left_slope * (1.0 + left_slope / 2.0);
    binomial->right_rate = right_slope * (1.0 + right_slope / 2.0);
    binomial->areas[0] = reach;
    binomial->areas[1] = reach * (1.0 + 2.0 * band);
    binomial->areas[2] = binomial->areas[1] + band / binomial->left_rate;
    binomial->areas[3] = binomial->areas[2] + band / binomial->right_rate;
}

/* Returns the words that a value is certain to use. */
XT_INLINE size_t xt_prepare_binomial(xt_binomial *binomial, int64_t trials, double p,
                                     xt_dialect dialect) {
    const double n = binomial->n = (double)trials;
    binomial->flipped = p > 0.5;
    if (!xt_is_legacy(dialect) && (trials == 0 || p == 0)) {
        binomial->regime = XT_NO_SUCCESS;
        return 0;
    }
    binomial->p = p = xt_lesser_branchless(p, 1.0 - p);
    if (p * n <= XT_LARGEST_INVERTED_MEAN) {
        binomial->regime = XT_INVERSION;
        binomial->none = exp(n * log(1.0 - p));
        return 1;
    }
    binomial->regime = XT_BTPE;
    xt_shape_btpe_hat(binomial, dialect);
    return 2;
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

XT_INLINE double xt_binomial_variance(const xt_binomial *binomial) {
    return binomial->n * binomial->p * (1.0 - binomial->p);
}

XT_INLINE double xt_inverse_variance(const xt_binomial *binomial) {
    return 1 / xt_binomial_variance(binomial);
}

/* P(y) / P(mode) is nearly exp(-t), a normal curve with a skew. This is t. */
XT_INLINE double xt_btpe_exponent(const xt_binomial *binomial, double y) {
    const double p = binomial->p, inverse = xt_inverse_variance(binomial);
    const double skew = (1.0 - 2 * p) * (1.0 / 6) * (inverse * inverse);
    const double d = y - ((binomial->n + 1) * p - 0.5);
    return d * d * (0.5 * inverse - d * skew);
}

/* How far the height lies below that curve, at a count under the parallelograms. A polynomial
 * stands in for exp(-t). A scan of n and p showed an error below 0.004 + 0.09 / variance, which
 * includes that of every NumPy release. */
XT_INLINE double xt_btpe_clearance(const xt_binomial *binomial, double y, double height) {
    const double t = xt_btpe_exponent(binomial, y), square = t * t;
    return ((0.99852 - height) - 0.98252 * t) +
           square * ((0.45081 - 0.11112 * t) + 0.01173 * square);
}

XT_INLINE double xt_btpe_margin(const xt_binomial *binomial) {
    return 0.004 + 0.25 * xt_inverse_variance(binomial) + binomial->n * 0x1p-47;
}

/* n - count if the mask is all ones, or else count. An array of p would mispredict a branch. */
XT_INLINE int64_t xt_flip_count(int64_t count, int64_t n, int64_t mask) {
    return (count ^ mask) + ((n + 1) & mask);
}

XT_INLINE int64_t xt_successes(const xt_binomial *binomial, int64_t count) {
    return xt_flip_count(count, (int64_t)binomial->n, -(int64_t)binomial->flipped);
}

typedef enum { XT_REJECTED, XT_ACCEPTED, XT_OPEN } xt_verdict;

/* Decides most attempts. It leaves the tails and the close ones open, for xt_btpe_attempt. */
XT_INLINE xt_verdict xt_btpe_quick_verdict(const xt_binomial *binomial, double u, double v,
                                           int64_t *count, xt_dialect dialect) {
    const double area = u * binomial->areas[3];
    if (area <= binomial->areas[0]) {
        *count = (int64_t)xt_btpe_in_triangle(binomial, area, v, dialect);
        return XT_ACCEPTED;
    }
    if (area > binomial->areas[1])
        return XT_OPEN;
    /* Everything is multiplied by the reach, so that the verdict waits for one division only. */
    const double x = xt_btpe_in_parallelogram(binomial, area, v, dialect).x;
    const double reach = binomial->areas[0];
    *count = (int64_t)x;
    const double clearance =
        reach * xt_btpe_clearance(binomial, (double)*count, v * binomial->band + 1.0) +
        fabs(binomial->mode + 0.5 - x);
    const double margin = reach * xt_btpe_margin(binomial);
    return clearance > margin ? XT_ACCEPTED : clearance < -margin ? XT_REJECTED : XT_OPEN;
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
        const xt_verdict verdict =
            xt_btpe_quick_verdict(binomial, uniforms[0], uniforms[1], &count, dialect);
        if (verdict == XT_ACCEPTED ||
            (verdict == XT_OPEN &&
             xt_btpe_attempt(binomial, uniforms[0], uniforms[1], &count, dialect)))
            return xt_successes(binomial, count);
    }
}

/* These switch a prepared draw to a table, if `count` values repay one. */
void xt_tabulate_inversion(xt_draw *draw, size_t count);
void xt_tabulate_btpe(xt_draw *draw, size_t count);

/* Its thresholds count the rarer outcome. */
void xt_fill_inversion_guide(xt_guide *guide, int bits, const xt_binomial *binomial);

/* Array parameters are prepared a chunk at a time, in this many bytes, and then sampled. */
#define XT_PREPARED_BINOMIALS_SIZE (104 * XT_CHUNK)
#define XT_FEWEST_BINOMIALS 16 /* that repay preparing them */
void xt_prepare_binomials(const xt_draw *draw, const xt_column *given, void *room, size_t count);
void xt_sample_binomials(xt_source *source, const xt_draw *draw, const void *prepared, int64_t *out,
                         size_t count);

/* Inversions from one uniform each, side by side. Up to these two limits, NumPy's search never
 * gives up and draws again. `chances` are those of success, and may be above 1/2. */
#define XT_MOST_TRIALS_IN_LANES 0x1p30
#define XT_LARGEST_UNIFORM_IN_LANES (1 - 1e-6)
void xt_invert_in_lanes(const double *trials, const double *chances, const double *uniforms,
                        int64_t *out, size_t count, xt_dialect dialect);

#endif
