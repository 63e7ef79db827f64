/* noncentral_chisquare and noncentral_f. */
#include "gamma.h"
#include "poisson.h"

typedef struct {
    double df, offset;
    enum { CENTRAL, WITH_NORMAL, WITH_POISSON } regime;
    union {
        xt_gamma gamma;
        xt_poisson poisson;
    };
} noncentral;

XT_INLINE size_t prepare_noncentral(noncentral *chi, double df, double nonc, xt_dialect dialect) {
    chi->df = df, chi->offset = sqrt(nonc);
    chi->regime = nonc == 0 ? CENTRAL : df > 1 ? WITH_NORMAL : WITH_POISSON;
    if (chi->regime == WITH_POISSON)
        return xt_prepare_poisson(&chi->poisson, nonc / 2.0) + 1;
    return xt_prepare_chisquare(&chi->gamma, chi->regime == CENTRAL ? df : df - 1, dialect);
}

XT_INLINE double sample_chisquare(xt_reader *from, const noncentral *chi, xt_dialect dialect) {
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

XT_INLINE size_t prepare_chisquare(noncentral *chi, const xt_number *given, xt_dialect dialect) {
    return prepare_noncentral(chi, given[0].real, given[1].real, dialect);
}

#define NONCENTRALITY XT_REALS(0.0, XT_LARGEST_RATE)

XT_SAMPLERS(noncentral_chisquare, noncentral, double, prepare_chisquare, sample_chisquare)
XT_SAMPLED_ROWS(
    noncentral_chisquare, .name = "noncentral_chisquare", .parameter_count = 2,
    .signature = {{"df", XT_REQUIRED}, {"nonc", XT_REQUIRED}, XT_SIZE, XT_ADDED_WORKERS},
    .examples = "2.3, 0; 3.3, 1.7; 0.7, 1.7; 0.7, 31", .limits = {XT_POSITIVE, NONCENTRALITY});

typedef struct {
    noncentral above;
    xt_gamma below;
    double df_below;
} noncentral_f;

XT_INLINE size_t prepare_f(noncentral_f *f, const xt_number *given, xt_dialect dialect) {
    f->df_below = given[1].real;
    return prepare_noncentral(&f->above, given[0].real, given[2].real, dialect) +
           xt_prepare_chisquare(&f->below, f->df_below, dialect);
}

XT_INLINE double sample_f(xt_reader *from, const noncentral_f *f, xt_dialect dialect) {
    double above = sample_chisquare(from, &f->above, dialect) * f->df_below;
    return above / (xt_read_chisquare(from, &f->below, dialect) * f->above.df);
}

XT_SAMPLERS(noncentral_f, noncentral_f, double, prepare_f, sample_f)
XT_SAMPLED_ROWS(noncentral_f, .name = "noncentral_f", .parameter_count = 3,
                .signature = {{"dfnum", XT_REQUIRED},
                              {"dfden", XT_REQUIRED},
                              {"nonc", XT_REQUIRED},
                              XT_SIZE,
                              XT_ADDED_WORKERS},
                .examples = "3.3, 7.1, 1.7; 0.7, 1.3, 1.7",
                .limits = {XT_POSITIVE, XT_POSITIVE, NONCENTRALITY});
