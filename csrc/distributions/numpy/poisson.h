/* The Poisson of either class. Below a rate of 10 it counts uniforms until their product falls to
 * exp(-rate). From there it is Hormann's (1993) transformed rejection, PTRS. */
#ifndef XT_POISSON_H
#define XT_POISSON_H
#include "rough.h"
#include "sampler.h"

#define XT_LARGEST_RATE 1e18

typedef struct {
    double rate;
    union {
        double floor; /* of the product */
        double b;
    };
    double squeeze;
} xt_poisson;

XT_INLINE size_t xt_prepare_poisson(xt_poisson *poisson, double rate) {
    poisson->rate = rate;
    if (rate < 10) {
        poisson->floor = exp(-rate);
        return rate > 0;
    }
    const double b = poisson->b = xt_mad(2.53, sqrt(rate), 0.931);
    poisson->squeeze = 0.9277 - 3.6224 / (b - 2);
    return 2;
}

XT_INLINE double xt_ptrs_a(const xt_poisson *poisson, bool fuses) {
    return xt_mad_if(fuses, 0.02483, poisson->b, -0.059);
}
XT_INLINE double xt_ptrs_inverse_alpha(const xt_poisson *poisson) {
    return 1.1239 + 1.1328 / (poisson->b - 3.4);
}

/* An attempt's count before it is rounded down, and its first uniform's distance from 0 or 1. */
typedef struct {
    double count, edge;
} xt_ptrs_point;

XT_INLINE xt_ptrs_point xt_ptrs_locate(const xt_poisson *poisson, double uniform, bool fuses) {
    double u = uniform - 0.5, edge = 0.5 - fabs(u);
    return (xt_ptrs_point){
        xt_mad_if(fuses, 2 * xt_ptrs_a(poisson, fuses) / edge + poisson->b, u, poisson->rate) +
            0.43,
        edge};
}

XT_INLINE bool xt_ptrs_squeezed(const xt_poisson *poisson, xt_ptrs_point point, double v) {
    return (point.edge >= 0.07) & (v <= poisson->squeeze);
}

XT_INLINE bool xt_ptrs_cut_off(xt_ptrs_point point, double v) {
    return (point.count < 0) | ((point.edge < 0.013) & (v > point.edge));
}

/* The height that P(k) must exceed. */
XT_INLINE double xt_ptrs_height(const xt_poisson *poisson, xt_ptrs_point point, double v) {
    const double square = point.edge * point.edge;
    return v * xt_ptrs_inverse_alpha(poisson) * square /
           (xt_ptrs_a(poisson, false) + poisson->b * square);
}

/* More than any NumPy's error in ln P(k), and than ours. */
XT_INLINE double xt_ptrs_rounding(double rate, double k) { return 1e-9 + (rate + k) * 0x1p-43; }

/* The whole test of an attempt that the squeeze did not accept. */
bool xt_ptrs_accepts(const xt_poisson *poisson, double u, double v, bool legacy);

/* ln P(k) is about -deviance - ln(2 pi (k + 1/6)) / 2, by Gosper's form of Stirling's. */
XT_INLINE bool xt_ptrs_soon_accepts(const xt_poisson *poisson, xt_ptrs_point point, double u,
                                    double v, bool legacy) {
    if (xt_ptrs_cut_off(point, v))
        return false;
    const double rate = poisson->rate, k = (double)(int64_t)point.count,
                 s = (k - rate) / (k + rate);
    const double height = xt_ptrs_height(poisson, point, v),
                 deviance = xt_rough_deviance(k, rate, s);
    const double allowed = -0.5 * xt_rough_log(height * height * (2 * XT_PI) * (k + 1.0 / 6));
    const double margin = 1.5 * XT_ROUGH_LOG_ERROR + XT_ROUGH_DEVIANCE_ERROR * fabs(allowed) +
                          xt_ptrs_rounding(rate, k);
    if (XT_UNLIKELY(
            !((fabs(allowed - deviance) > margin) & (fabs(s) < XT_ROUGH_DEVIANCE_LIMIT) & (v > 0))))
        return xt_ptrs_accepts(poisson, u, v, legacy);
    return deviance < allowed;
}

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
        xt_ptrs_point point = xt_ptrs_locate(poisson, u, xt_numpy.fuses);
        if (xt_ptrs_squeezed(poisson, point, v) ||
            xt_ptrs_soon_accepts(poisson, point, u, v, dialect.legacy))
            return (int64_t)point.count;
    }
}

#endif
