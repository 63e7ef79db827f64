/* The noncentral chi-square of either class. */
#ifndef XT_NONCENTRAL_H
#define XT_NONCENTRAL_H
#include "gamma.h"
#include "poisson.h"

typedef struct xt_noncentral_table xt_noncentral_table;

typedef struct {
    double df, offset;
    const xt_noncentral_table *table; /* for the stages */
    enum { CENTRAL, WITH_NORMAL, WITH_POISSON } regime;
    union {
        xt_gamma gamma;
        xt_poisson poisson;
    };
} xt_noncentral;

XT_INLINE size_t xt_prepare_noncentral(xt_noncentral *chi, double df, double nonc,
                                       xt_dialect dialect) {
    chi->table = NULL;
    chi->df = df;
    chi->offset = sqrt(nonc);
    chi->regime = nonc == 0 ? CENTRAL : df > 1 ? WITH_NORMAL : WITH_POISSON;
    if (chi->regime == WITH_POISSON)
        return xt_prepare_poisson(&chi->poisson, nonc / 2.0, dialect) + 1;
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
    return xt_mad(shifted, shifted, central, dialect);
}

/* Many values are made in stages. With a Poisson, its usual counts have their gammas ready. */
#define XT_READY_GAMMAS 32

struct xt_noncentral_table {
    xt_gamma by_count[XT_READY_GAMMAS]; /* without a Poisson, only the first */
    xt_border borders[2];               /* of the first, and of one more for the caller */
};

/* Returns NULL if there is no memory. */
XT_INLINE xt_noncentral_table *xt_tabulate_noncentral(const xt_noncentral *chi,
                                                      xt_dialect dialect) {
    xt_noncentral_table *table = xt_allocate(sizeof *table);
    if (!table)
        return NULL;
    for (int64_t count = 0; chi->regime == WITH_POISSON && count < XT_READY_GAMMAS; count++)
        xt_prepare_chisquare(&table->by_count[count], chi->df + (double)(2 * count), dialect);
    if (chi->regime != WITH_POISSON)
        table->by_count[0] = chi->gamma;
    if (xt_gamma_takes_border(table->by_count))
        xt_trace_gamma_border(table->by_count, table->borders, dialect);
    return table;
}

/* The parts are a gamma that is yet to be completed, and a normal. */
XT_INLINE void xt_start_noncentral(xt_reader *from, const xt_noncentral *chi, double parts[2],
                                   xt_dialect dialect) {
    const int64_t extra =
        chi->regime == WITH_POISSON ? xt_read_poisson(from, &chi->poisson, dialect) : 0;
    const xt_gamma *gamma = chi->table->by_count + xt_min((size_t)extra, XT_READY_GAMMAS);
    xt_gamma rare;
    if (XT_UNLIKELY((size_t)extra >= XT_READY_GAMMAS)) {
        xt_prepare_chisquare(&rare, chi->df + (double)(2 * extra), dialect);
        gamma = &rare;
    }
    parts[0] = xt_start_gamma(from, gamma, dialect);
    parts[1] = chi->regime == WITH_NORMAL ? xt_read_normal(from, dialect) : 0;
}

/* `out` may be the first row of the parts. */
XT_INLINE void xt_complete_noncentral(const xt_noncentral *chi, double parts[][XT_CHUNK],
                                      double *out, size_t count, xt_dialect dialect) {
    const double offset = chi->regime == WITH_NORMAL ? chi->offset : 0;
    xt_complete_gammas(chi->table->by_count, parts[0], 1, count, dialect);
    for (size_t i = 0; i < count; i++)
        out[i] = xt_mad(parts[1][i] + offset, parts[1][i] + offset, 2.0 * parts[0][i], dialect);
}

#endif
