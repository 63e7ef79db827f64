/* The Poisson of either class. Below a rate of 10 it counts uniforms until their product falls to
 * exp(-rate). From there it is Hormann's (1993) transformed rejection, PTRS. */
#ifndef XT_POISSON_H
#define XT_POISSON_H
#include "sampler.h"

#define XT_LARGEST_RATE 1e18

typedef struct {
    double rate;
    double floor; /* of the product */
    double a, b, inverse_alpha, squeeze;
} xt_poisson;

XT_INLINE size_t xt_prepare_poisson(xt_poisson *poisson, double rate) {
    if (rate < 10) {
        *poisson = (xt_poisson){.rate = rate, .floor = exp(-rate)};
        return rate > 0;
    }
    double b = xt_mad(2.53, sqrt(rate), 0.931);
    *poisson = (xt_poisson){.rate = rate,
                            .a = xt_mad(0.02483, b, -0.059),
                            .b = b,
                            .inverse_alpha = 1.1239 + 1.1328 / (b - 3.4),
                            .squeeze = 0.9277 - 3.6224 / (b - 2)};
    return 2;
}

/* An attempt's count before it is rounded down, and its first uniform's distance from 0 or 1. */
typedef struct {
    double count, edge;
} xt_ptrs_point;

XT_INLINE xt_ptrs_point xt_ptrs_locate(const xt_poisson *poisson, double uniform) {
    double u = uniform - 0.5, edge = 0.5 - fabs(u);
    return (xt_ptrs_point){xt_mad(2 * poisson->a / edge + poisson->b, u, poisson->rate) + 0.43,
                           edge};
}

XT_INLINE bool xt_ptrs_squeezed(const xt_poisson *poisson, xt_ptrs_point point, double v) {
    return (point.edge >= 0.07) & (v <= poisson->squeeze);
}

XT_INLINE bool xt_ptrs_cut_off(xt_ptrs_point point, double v) {
    return (point.count < 0) | ((point.edge < 0.013) & (v > point.edge));
}

/* The whole test, for an attempt that the squeeze did not accept. */
bool xt_ptrs_accepts(const xt_poisson *poisson, xt_ptrs_point point, double u, double v,
                     bool legacy);

XT_INLINE int64_t xt_read_poisson(xt_reader *from, const xt_poisson *poisson, xt_dialect dialect) {
    if (poisson->rate < 10) {
        int64_t count = 0;
        for (double product = 1;
             poisson->rate > 0 && (product *= xt_read_uniform(from)) > poisson->floor;)
            count++;
        return count;
    }
    for (;;) {
        double u = xt_read_uniform(from), v = xt_read_uniform(from);
        xt_ptrs_point point = xt_ptrs_locate(poisson, u);
        if (xt_ptrs_squeezed(poisson, point, v) ||
            xt_ptrs_accepts(poisson, point, u, v, dialect.legacy))
            return (int64_t)point.count;
    }
}

#endif
