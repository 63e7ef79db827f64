/* The engines' own draws for compiled code, which has no Python object and takes no lock. */
#ifndef XT_OUR_DRAWS_H
#define XT_OUR_DRAWS_H
#include "fill.h"
#include "samplers/ours/below.h"
#include "samplers/ours/table.h"

/* Writes `count` values and returns 0, or draws nothing and returns the place of a bad parameter,
 * counted from 1. */
XT_INLINE int xt_fill_ours(const xt_distribution *row, xt_engine engine, const xt_number *given,
                           void *out, size_t count) {
    xt_draw draw;
    xt_start_draw(&draw, row, XT_NO_DIALECT);
    for (int i = 0; i < row->parameter_count; i++) {
        draw.parameters[i] = given[i];
        if (!row->limits[i].whole)
            draw.parameters[i].real += 0.0; /* turns -0.0 into 0.0, as Python's methods do */
        if (!xt_within(&row->limits[i], draw.parameters[i]))
            return i + 1;
    }
    if (count)
        xt_prepare_and_fill(&(xt_source){.engine = engine}, &draw, out, count);
    return 0;
}

/* These two take less time than setting up a fill. */

XT_INLINE double xt_one_phase(xt_engine engine) {
    return xt_next_uniform(&engine) * (2 * XT_PI) - XT_PI;
}

XT_INLINE int xt_one_below(xt_engine engine, int64_t n, int64_t *out) {
    if (!xt_within(xt_our_below.limits, (xt_number){.whole = n}))
        return 1;
    *out = xt_below(xt_next_uniform(&engine), n);
    return 0;
}

#endif
