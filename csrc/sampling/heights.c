#include "heights.h"
#include "passes.h"

xt_heights *xt_new_heights(size_t first, size_t count) {
    enum { MOST_ROWS = 32768 }; /* half a megabyte */
    xt_heights *table =
        count > MOST_ROWS ? NULL : xt_allocate(sizeof *table + (count + 1) * sizeof table->rows[0]);
    if (table) {
        table->first = first;
        table->count = count;
        xt_set_heights(table, first + count, 0, DBL_MAX);
    }
    return table;
}

/* Heights are compared by their bits, since the integer units are the idle ones here. */
static size_t decide_points(const xt_draw *draw, const double *uniforms, int64_t *out, size_t count,
                            xt_locate_points *locate_points,
                            xt_decide_close_attempt *decide_close_attempt) {
    xt_number heights[XT_MOST_POINTS];
    bool accepted[XT_MOST_POINTS];
    const xt_heights *table = draw->table;
    const size_t first = table->first, others = table->count;
    locate_points(draw, uniforms, out, heights, count);
    XT_UNROLL_BY(4)
    for (size_t i = 0; i < count; i++) {
        const size_t row = xt_min((size_t)out[i] - first, others);
        const int64_t height = heights[i].whole, low = table->rows[row].low.whole,
                      high = table->rows[row].high.whole;
        accepted[i] = height < low;
        if (XT_UNLIKELY((uint64_t)height - (uint64_t)low <= (uint64_t)(high - low)))
            accepted[i] = decide_close_attempt(draw, uniforms + 2 * i, &out[i]);
    }
    return xt_keep_accepted(out, accepted, count);
}

size_t xt_step_by_heights(xt_source *source, const xt_draw *draw, int64_t *out, size_t wanted,
                          xt_locate_points *locate_points,
                          xt_decide_close_attempt *decide_close_attempt) {
    xt_buffer buffer;
    const size_t attempts = xt_draw_uniform_pairs(source, &buffer, wanted);
    const double *uniforms = buffer.words;
    size_t made = 0;
    for (size_t first = 0; first < attempts; first += XT_MOST_POINTS)
        made += decide_points(draw, uniforms + 2 * first, out + made,
                              xt_min(attempts - first, XT_MOST_POINTS), locate_points,
                              decide_close_attempt);
    xt_close_buffer(&buffer);
    return made;
}
