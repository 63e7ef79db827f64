/* A guide table (Chen and Asau, 1974) for a value that is the number of thresholds below one
 * uniform. It cuts [0, 1) into equal cells. Most hold no threshold, and so give the value at once.
 */
#ifndef XT_GUIDE_H
#define XT_GUIDE_H
#include "distributions/distribution.h"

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

#define XT_FEWEST_GUIDED 128

/* Defines a step whose value is `formula` of `below`, the count of thresholds. `attempt` settles a
 * cell in doubt:
 *
 *     bool attempt(const type *constants, double uniform, const uint32_t *cell, int64_t *value); */
#define XT_GUIDED_STEP(name, type, formula, attempt) \
    static size_t name(xt_source *source, const xt_draw *draw, void *out, size_t wanted) { \
        const type constants = *(const type *)draw->constants; \
        const xt_guide *guide = draw->table; \
        const int shift = guide->shift; \
        uint64_t words[XT_BLOCK]; \
        int64_t *next = out; \
        const size_t count = xt_min(wanted, XT_BLOCK); \
        const xt_reader from = xt_read_ahead(source, words, count, 8); \
        XT_UNROLL_BY(4) \
        for (size_t i = 0; i < count; i++) { \
            const uint32_t *cell = &guide->cells[words[i] >> shift]; \
            const int64_t entry = *cell, below = entry >> 1; \
            if (!XT_UNLIKELY(entry & 1)) \
                *next++ = formula; \
            else if (attempt(&constants, xt_uniform_of(&from, words[i]), cell, next)) \
                next++; \
        } \
        return (size_t)(next - (int64_t *)out); \
    }

#endif
