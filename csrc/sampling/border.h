/* A table of the border between accepted and rejected attempts, where that is a function of an
 * attempt's first uniform. For each cell of that uniform it holds a range in which the border
 * surely lies. About one attempt in fifty falls within its range, and needs the exact test. */
#ifndef XT_BORDER_H
#define XT_BORDER_H
#include "distribution.h"

#define XT_BORDER_BITS 7
#define XT_BORDER_CELLS (1 << XT_BORDER_BITS)
#define XT_FEWEST_FOR_A_BORDER 500 /* values, which repay the 129 points of a table */

typedef struct {
    double low, high;
} xt_range;

typedef struct {
    xt_range cells[XT_BORDER_CELLS];
} xt_border;

XT_INLINE xt_range xt_border_at(const xt_border *border, uint64_t word) {
    return border->cells[word >> (64 - XT_BORDER_BITS)];
}

typedef double xt_curve(const void *constants, double uniform, xt_dialect dialect);

/* The curve must be monotonic between its turning points, of which any may be NaN or out of range.
 * `margin` times 1 + |y| must exceed its rounding error and that of the exact test together. */
void xt_trace_border(xt_border *border, xt_curve *curve, const void *constants, const double *turns,
                     size_t turn_count, double margin, xt_dialect dialect);

#endif
