/* Rejection by table. An attempt is a point: a value, and a height that must stay below the value's
 * probability. The table has, for each value, the heights that are surely below and surely above.
 */
#ifndef XT_HEIGHTS_H
#define XT_HEIGHTS_H
#include "distribution.h"

typedef struct {
    size_t first, count;
    struct {
        xt_number low, high;
    } rows[]; /* and one more, for every other value */
} xt_heights;

/* Heights that decide an attempt whatever its value. */
#define XT_SURELY_ACCEPTED (-1.0)
#define XT_SURELY_REJECTED INFINITY

/* A choice by masks, which compilers vectorise. */
XT_INLINE xt_number xt_number_if(bool condition, xt_number then, xt_number otherwise) {
    const uint64_t mask = condition ? UINT64_MAX : 0;
    return (xt_number){.bits = (then.bits & mask) | (otherwise.bits & ~mask)};
}

/* Returns NULL if the table would be too large, or there is no memory for it. */
xt_heights *xt_new_heights(size_t first, size_t count);

XT_INLINE void xt_set_heights(xt_heights *table, size_t value, double low, double high) {
    assert(value - table->first <= table->count && low <= high);
    table->rows[value - table->first].low.real = low;
    table->rows[value - table->first].high.real = high;
}

#define XT_MOST_POINTS 640

/* Writes the points of `count` attempts, at most XT_MOST_POINTS, each from two uniforms. */
typedef void xt_locate_points(const xt_draw *draw, const double *uniforms, int64_t *values,
                              xt_number *heights, size_t count);
/* Decides an attempt that the table leaves open. It may correct a value outside the table. */
typedef bool xt_decide_close_attempt(const xt_draw *draw, const double uniforms[2], int64_t *value);

size_t xt_step_by_heights(xt_source *source, const xt_draw *draw, int64_t *out, size_t wanted,
                          xt_locate_points *locate_points,
                          xt_decide_close_attempt *decide_close_attempt);

#endif
