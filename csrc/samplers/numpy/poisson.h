/* The Poisson of either class. Below a rate of 10 it counts uniforms until their product falls to
 * exp(-rate). From there it is Hormann's (1993) transformed rejection, PTRS. */
#ifndef XT_POISSON_H
#define XT_POISSON_H
#include "sampler.h"

#include "poisson_outline.h"

#define XT_LEAST_PTRS_RATE 10
/* NumPy refuses a rate within ten deviations of the largest count, which is 9.2e18, or 2.1e9 where
 * RandomState has a narrow long. These round numbers leave room for a rate that is itself drawn. */
#define XT_LARGEST_RATE 1e18
#define XT_LARGEST_LEGACY_RATE (XT_NARROW_LONG ? 1e9 : XT_LARGEST_RATE)

typedef struct {
    double rate;
    union {
        double floor; /* of the product */
        double b;
    };
    const uint8_t (*outline)[2]; /* of the accepted attempts, in this rate's band */
} xt_poisson;

XT_INLINE size_t xt_prepare_poisson(xt_poisson *poisson, double rate, xt_dialect dialect) {
    assert(rate >= 0 && rate < 0x1p63);
    const size_t octave = (size_t)(((xt_number){rate}.bits - (xt_number){8.0}.bits) >> 52);
    const size_t band = xt_min(octave, OUTLINE_BANDS - 1) + (rate > OUTLINE_END);
    poisson->rate = rate;
    poisson->outline = OUTLINE + band * OUTLINE_CELLS;
    if (rate < XT_LEAST_PTRS_RATE) {
        poisson->floor = exp(-rate);
        return rate > 0;
    }
    poisson->b = xt_mad(2.53, sqrt(rate), 0.931, dialect);
    return 2;
}

XT_INLINE double xt_ptrs_a(const xt_poisson *poisson, xt_dialect dialect) {
    return xt_mad(0.02483, poisson->b, -0.059, dialect);
}
XT_INLINE double xt_ptrs_inverse_alpha(const xt_poisson *poisson) {
    return 1.1239 + 1.1328 / (poisson->b - 3.4);
}

/* An attempt's count before it is rounded down, and its first uniform's distance from 0 or 1. */
typedef struct {
    double count, edge;
} xt_ptrs_point;

XT_INLINE xt_ptrs_point xt_ptrs_locate(const xt_poisson *poisson, double uniform,
                                       xt_dialect dialect) {
    double u = uniform - 0.5, edge = 0.5 - fabs(u);
    return (xt_ptrs_point){
        xt_mad(2 * xt_ptrs_a(poisson, dialect) / edge + poisson->b, u, poisson->rate, dialect) +
            0.43,
        edge};
}

/* The whole test of an attempt. */
bool xt_ptrs_accepts(const xt_poisson *poisson, double u, double v, xt_dialect dialect);

/* The outline decides about nine attempts in ten, without a branch on the verdict. */
XT_INLINE bool xt_ptrs_attempt(const xt_poisson *poisson, double u, double v, int64_t *value,
                               xt_dialect dialect) {
    assert(u >= 0 && u < 1);
    const uint8_t *doubt = poisson->outline[(int64_t)(u * OUTLINE_CELLS)];
    const int64_t depth = (int64_t)(v * OUTLINE_LEVELS) - doubt[0];
    *value = xt_cast_as_numpy(xt_ptrs_locate(poisson, u, dialect).count);
    if (XT_UNLIKELY((uint64_t)depth <= doubt[1]))
        return xt_ptrs_accepts(poisson, u, v, dialect);
    return depth < 0;
}

XT_INLINE int64_t xt_read_poisson(xt_reader *from, const xt_poisson *poisson, xt_dialect dialect) {
    int64_t count = 0;
    if (poisson->rate < XT_LEAST_PTRS_RATE) {
        for (double product = 1;
             poisson->rate > 0 && (product *= xt_read_uniform(from)) > poisson->floor;)
            count++;
        return count;
    }
    for (double uniforms[2];;) {
        xt_read_pair(from, uniforms);
        if (xt_ptrs_attempt(poisson, uniforms[0], uniforms[1], &count, dialect))
            return count;
    }
}

/* These give a prepared draw a step for many values, if `count` of them repay one. */
void xt_use_poisson_products(xt_draw *draw);
void xt_tabulate_ptrs(xt_draw *draw, size_t count);

#endif
