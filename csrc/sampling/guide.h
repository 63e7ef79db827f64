/* A guide table (Chen and Asau, 1974) for a value that is the number of thresholds below one
 * uniform. It cuts [0, 1) into equal cells. Most hold no threshold, and so give the value at once.
 */
#ifndef XT_GUIDE_H
#define XT_GUIDE_H
#include "distribution.h"

typedef struct {
    int shift; /* from a word to its cell */
    /* Twice the thresholds before the cell, plus 1 if it is in doubt: within the margin of a
     * threshold, or past the last. One more entry follows the last cell. */
    uint32_t cells[];
} xt_guide;

/* Returns NULL if `uses` values would not repay the table, or there is no memory for it. The
 * thresholds rise, number under 2^31, and count as shares of `total`. */
xt_guide *xt_make_guide(const double *thresholds, double total, size_t count, double margin,
                        size_t uses);

/* Fills a guide of 2^bits cells. */
void xt_fill_guide(xt_guide *guide, int bits, const double *thresholds, double total, size_t count,
                   double margin);

XT_INLINE size_t xt_guide_size(int bits) {
    return sizeof(xt_guide) + (((size_t)1 << bits) + 1) * sizeof(uint32_t);
}

#define XT_FEWEST_GUIDED 16

#endif
