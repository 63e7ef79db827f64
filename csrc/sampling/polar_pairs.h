/* RandomState's pairs of normals, made early from the words drawn ahead.
 *
 * A pair that is made on demand stalls the processor for a logarithm, a division and a root. Most
 * samplers take the same number of other words after each pair, so we can guess where the next
 * pairs start. A wrong guess costs only time, since a pair is used only if the reader stands at its
 * first word. */
#ifndef XT_POLAR_PAIRS_H
#define XT_POLAR_PAIRS_H
#include "reader.h"

#define XT_MOST_PAIRS 32

typedef struct xt_polar_pairs {
    size_t used, count;
    size_t gap;       /* the guess: bytes of other words between two pairs */
    int poor_guesses; /* after too many, guessing stops */
    struct {
        const char *start, *end;
        double first, second;
    } pairs[XT_MOST_PAIRS + 1];
} xt_polar_pairs;

/* `ahead` must live for as long as `from` is read. */
XT_INLINE void xt_look_ahead_for_pairs(xt_reader *from, xt_polar_pairs *ahead) {
    ahead->used = ahead->count = 0;
    ahead->gap = 16;
    ahead->poor_guesses = 0;
    ahead->pairs[0].start = NULL;
    from->polar_pairs = ahead;
}

#endif
