/* RandomState's normals: Marsaglia's polar method, with the platform's log as in NumPy. */
#ifndef XT_POLAR_H
#define XT_POLAR_H
#include "samplers/numpy/host.h"
#include "sampling/polar_pairs.h"

XT_INLINE double xt_polar_square(double x, double y, xt_dialect dialect) {
    return xt_mad(x, x, y * y, dialect);
}

XT_INLINE double xt_polar_factor(double square, double its_log) {
    return sqrt(-2.0 * its_log / square);
}

/* Makes the pair at the reader, returns its first normal and keeps the second as the spare. */
double xt_read_unforeseen_pair(xt_reader *from, xt_dialect dialect);

XT_INLINE double xt_read_polar(xt_reader *from, xt_dialect dialect) {
    xt_spare *spare = from->source->spare;
    xt_polar_pairs *ahead = from->polar_pairs;
    double value;
    if (spare->waiting) {
        value = spare->value;
        spare->waiting = 0;
        spare->value = 0;
    } else if (ahead && ahead->pairs[ahead->used].start == from->next) {
        value = ahead->pairs[ahead->used].first;
        spare->waiting = 1;
        spare->value = ahead->pairs[ahead->used].second;
        from->next = ahead->pairs[ahead->used++].end;
    } else {
        XT_ON_A_COPY(from, value = xt_read_unforeseen_pair(&copy, dialect));
    }
    return value;
}

xt_step xt_step_polar;

/* RandomState's part of xt_read_attempts, in attempts.h. */
size_t xt_read_polar_attempts(xt_reader *from, double *normals, uint64_t *words, double least,
                              xt_dialect dialect);

#endif
