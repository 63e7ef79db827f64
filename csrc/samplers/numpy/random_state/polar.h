/* RandomState's normals: Marsaglia's polar method, with the platform's log as in NumPy. */
#ifndef XT_POLAR_H
#define XT_POLAR_H
#include "samplers/numpy/host.h"

XT_INLINE double xt_polar_square(bool fuses, double x, double y) {
    return xt_mad_if(fuses, x, x, y * y);
}

XT_INLINE double xt_polar_factor(double square, double its_log) {
    return sqrt(-2.0 * its_log / square);
}

/* Pairs of normals that were made from words drawn ahead, on a guess of where each would start.
 *
 * A pair made when it is wanted keeps the processor waiting for a logarithm, a division and a root.
 * Most samplers take the same number of other words after each pair, which allows that guess. A
 * wrong one costs only time: a pair is used just if the reader stands at its first word. */
#define XT_MOST_PAIRS 32

typedef struct xt_polar_pairs {
    size_t used, count, gap; /* the gap is in bytes */
    int doubt;               /* rises with poor guesses, until guessing stops */
    struct {
        const char *start, *end;
        double first, second;
    } pairs[XT_MOST_PAIRS + 1];
} xt_polar_pairs;

/* For the time in which `from` has its words. */
XT_INLINE void xt_look_ahead_for_pairs(xt_reader *from, xt_polar_pairs *ahead) {
    ahead->used = ahead->count = 0, ahead->gap = 16, ahead->doubt = 0;
    ahead->pairs[0].start = NULL;
    from->polar_pairs = ahead;
}

/* Makes the pair at the reader, returns its first normal and keeps the second as the spare. */
double xt_read_unforeseen_pair(xt_reader *from);

XT_INLINE double xt_read_polar(xt_reader *from) {
    xt_spare *spare = from->source->spare;
    xt_polar_pairs *ahead = from->polar_pairs;
    double value;
    if (spare->waiting) {
        value = spare->value;
        spare->waiting = 0, spare->value = 0;
    } else if (ahead && ahead->pairs[ahead->used].start == from->next) {
        value = ahead->pairs[ahead->used].first;
        spare->waiting = 1, spare->value = ahead->pairs[ahead->used].second;
        from->next = ahead->pairs[ahead->used++].end;
    } else {
        XT_ON_A_COPY(from, value = xt_read_unforeseen_pair(&copy));
    }
    return value;
}

xt_step xt_step_polar;

#endif
