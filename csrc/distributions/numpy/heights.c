#include "heights.h"
#include <stdlib.h>

xt_heights *xt_new_heights(size_t first, size_t count) {
    xt_heights *table =
        count > 32768 ? NULL : malloc(sizeof *table + (count + 1) * sizeof table->rows[0]);
    if (table) {
        table->first = first, table->count = count;
        xt_set_heights(table, first + count, 0, DBL_MAX);
    }
    return table;
}

/* Heights are compared by their bits, since the integer units are the idle ones here. */
size_t xt_step_by_heights(xt_source *source, const xt_draw *draw, int64_t *out, size_t wanted,
                          xt_locate *locate, xt_settle *settle) {
    double uniforms[2 * XT_MOST_POINTS];
    xt_number heights[XT_MOST_POINTS];
    bool accepted[XT_MOST_POINTS];
    const xt_heights *table = draw->table;
    const size_t count = xt_min(wanted, XT_MOST_POINTS), first = table->first,
                 others = table->count;
    xt_take_uniforms(source, uniforms, 2 * count);
    locate(draw, uniforms, out, heights, count);
    XT_UNROLL_BY(4)
    for (size_t i = 0; i < count; i++) {
        const size_t row = xt_min((size_t)out[i] - first, others);
        const int64_t height = heights[i].whole, low = table->rows[row].low.whole,
                      high = table->rows[row].high.whole;
        accepted[i] = height < low;
        if (XT_UNLIKELY((uint64_t)height - (uint64_t)low <= (uint64_t)(high - low)))
            accepted[i] = settle(draw, uniforms + 2 * i);
    }
    return xt_keep_accepted(out, accepted, count);
}
