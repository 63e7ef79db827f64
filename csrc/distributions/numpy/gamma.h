/* The standard gamma of either class. Above a shape of 1 it is Marsaglia and Tsang's (2000). Below,
 * it is a rejection from a power law with an exponential tail. */
#ifndef XT_GAMMA_H
#define XT_GAMMA_H
#include "standard.h"

typedef struct {
    double shape, d, c;
    double quartic, margin; /* of the quick test */
} xt_gamma;

XT_INLINE size_t xt_prepare_gamma(xt_gamma *gamma, double shape, xt_dialect dialect) {
    double d = shape - 1.0 / 3.0, c = 1.0 / sqrt(9 * fabs(d));
    *gamma = (xt_gamma){shape, d, c, c * c * (1.0 / 12), (d + 100) * 0x1p-46};
    return shape > 1 ? 1 + xt_normal_words(dialect) : shape == 1 ? 1 : shape > 0 ? 2 : 0;
}

XT_COLD bool xt_gamma_accepts(double d, double x, double cube, double u) {
    return u < xt_mad(-0.0331 * (x * x), x * x, 1.0) ||
           log(u) < xt_mad(0.5 * x, x, d * (1.0 - cube + log(cube)));
}

/* The exact test is ln u < h, where h >= -x^4 / (108 d min(t, 1)) by Taylor's theorem, and
 * ln u <= u - 1. That bound leaves several times fewer attempts open than the authors' squeeze. */
XT_INLINE bool xt_gamma_surely_accepts(const xt_gamma *gamma, double x, double t, double u) {
    return (1.0 - u) * xt_lesser(t, 1) > gamma->quartic * (x * x) * (x * x) + gamma->margin;
}

/* For a uniform above 1 - shape: turns it into the base of the power, and returns the excess. */
XT_INLINE double xt_gamma_tail(double shape, double *base) {
    double excess = -log((1 - *base) / shape);
    *base = xt_mad(shape, excess, 1.0 - shape);
    return excess;
}

double xt_read_small_gamma(xt_reader *from, double shape, bool legacy);

XT_INLINE double xt_read_gamma(xt_reader *from, const xt_gamma *gamma, xt_dialect dialect) {
    if (gamma->shape <= 1) {
        double x;
        XT_ON_A_COPY(from, x = xt_read_small_gamma(&copy, gamma->shape, dialect.legacy));
        return x;
    }
    for (;;) {
        double x = xt_read_normal(from, dialect), t = xt_mad(gamma->c, x, 1.0);
        if (XT_UNLIKELY(t <= 0))
            continue;
        double cube = t * t * t, u = xt_read_uniform(from);
        if (!XT_UNLIKELY(!xt_gamma_surely_accepts(gamma, x, t, u)) ||
            xt_gamma_accepts(gamma->d, x, cube, u))
            return gamma->d * cube;
    }
}

XT_INLINE size_t xt_prepare_chisquare(xt_gamma *gamma, double df, xt_dialect dialect) {
    return xt_prepare_gamma(gamma, df / 2.0, dialect);
}

XT_INLINE double xt_read_chisquare(xt_reader *from, const xt_gamma *gamma, xt_dialect dialect) {
    return 2.0 * xt_read_gamma(from, gamma, dialect);
}

#endif
