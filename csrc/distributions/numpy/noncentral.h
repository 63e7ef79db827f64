/* The noncentral chi-square of either class. */
#ifndef XT_NONCENTRAL_H
#define XT_NONCENTRAL_H
#include "gamma.h"
#include "poisson.h"

#define XT_NONCENTRALITY XT_REALS(0.0, XT_LARGEST_RATE)

typedef struct {
    double df, offset;
    enum { CENTRAL, WITH_NORMAL, WITH_POISSON } regime;
    union {
        xt_gamma gamma;
        xt_poisson poisson;
    };
} xt_noncentral;

XT_INLINE size_t xt_prepare_noncentral(xt_noncentral *chi, double df, double nonc,
                                       xt_dialect dialect) {
    chi->df = df, chi->offset = sqrt(nonc);
    chi->regime = nonc == 0 ? CENTRAL : df > 1 ? WITH_NORMAL : WITH_POISSON;
    if (chi->regime == WITH_POISSON)
        return xt_prepare_poisson(&chi->poisson, nonc / 2.0) + 1;
    return xt_prepare_chisquare(&chi->gamma, chi->regime == CENTRAL ? df : df - 1, dialect);
}

XT_INLINE double xt_read_noncentral(xt_reader *from, const xt_noncentral *chi, xt_dialect dialect) {
    xt_gamma mixed;
    const xt_gamma *gamma = &chi->gamma;
    if (chi->regime == WITH_POISSON) {
        int64_t extra = xt_read_poisson(from, &chi->poisson, dialect);
        xt_prepare_chisquare(&mixed, chi->df + (double)(2 * extra), dialect);
        gamma = &mixed;
    }
    double central = xt_read_chisquare(from, gamma, dialect);
    if (chi->regime != WITH_NORMAL)
        return central;
    double shifted = xt_read_normal(from, dialect) + chi->offset;
    return xt_mad(shifted, shifted, central);
}

#endif
