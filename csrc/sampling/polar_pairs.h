/* Pairs of normals that were made from words drawn ahead, on a guess of where each would start.
 *
 * A pair made when it is wanted keeps the processor waiting for a logarithm, a division and a root.
 * Most samplers take the same number of other words after each pair, which allows that guess. A
 * wrong one costs only time: a pair is used just if the reader stands at its first word. */
#ifndef XT_POLAR_PAIRS_H
#define XT_POLAR_PAIRS_H
#include "reader.h"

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
    ahead->used = ahead->count = 0;
    ahead->gap = 16;
    ahead->doubt = 0;
    ahead->pairs[0].start = NULL;
    from->polar_pairs = ahead;
}

#endif
